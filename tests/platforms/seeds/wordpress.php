<?php
define('WP_INSTALLING', true);
require 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Mugs', 'admin', 'admin@example.invalid', true, '', 'only-for-this-test');
update_option('show_avatars', 0);
update_option('posts_per_page', 5);
$wp_rewrite->set_permalink_structure('/%postname%/');
foreach (range(1, 14) as $number) {
    $text = str_repeat("Words about mug $number. ", 30) . '<!-- wp:loginout /-->';
    $post = wp_insert_post([
        'post_title' => "Mug $number",
        'post_status' => 'publish',
        'post_author' => 1,
        'post_content' => $text,
    ]);
    foreach (range(1, 4) as $comment) {
        wp_insert_comment(['comment_post_ID' => $post, 'comment_content' => "Comment $comment"]);
    }
}
delete_option('rewrite_rules');
