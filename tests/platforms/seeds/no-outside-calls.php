<?php
remove_action('wp_head', 'print_emoji_detection_script', 7);
remove_action('embed_head', 'print_emoji_detection_script');
add_filter('pre_wp_mail', '__return_true');
