"""The usual rules of each platform, written from its scheme of URLs."""


def _blocks(*patterns: str) -> list[str]:
    return [f"Disallow: {pattern}" for pattern in patterns]


def _parameters(*names: str) -> list[str]:
    return _blocks(*(f"/*{mark}{name}=" for name in names for mark in "?&"))


_FORGE = [
    *_blocks(*(f"/*/*/{view}/" for view in ("commit", "commits", "blame", "archive", "compare"))),
    "Allow: /*/*/src/branch/",  # a project's own folders may have those names
    *_blocks("/user/login$", "/user/login?", "/user/sign_up$", "/repo/fork/"),
    *_parameters("sort", "labels", "assignee", "poster"),
]
_WORDPRESS = ["Disallow: /wp-admin/", "Allow: /wp-admin/admin-ajax.php"]

# Private pages, actions and endless views only: never styles, scripts or images.
PRESETS = {
    "wordpress": _WORDPRESS,
    "woocommerce": [
        *_WORDPRESS,
        "Disallow: /cart/",
        "Disallow: /checkout/",
        "Disallow: /my-account/",
        "Disallow: /*?add-to-cart=",
        "Disallow: /*&add-to-cart=",
    ],
    "shopify": [
        "Disallow: /admin/",
        "Disallow: /cart$",
        "Disallow: /cart/",
        "Disallow: /checkouts/",
        "Disallow: /account/",
        "Disallow: /search?",
    ],
    "drupal": [
        "Disallow: /admin/",
        "Disallow: /node/add/",
        "Disallow: /search/",
        "Disallow: /user/",
    ],
    "nextjs": ["Disallow: /api/", "Allow: /api/og"],
    "nuxt": ["Disallow: /api/"],
    # It must fit any layout, since articles may lie at /wiki/A, /index.php/A or ?title=A.
    "mediawiki": [
        *_parameters("action", "oldid", "diff", "printable"),
        *_blocks("/*/Special:", "/*?title=Special:", "/*?title=Special%3A"),
    ],
    "magento": [
        *_blocks("/checkout/", "/customer/", "/wishlist/", "/catalogsearch/", "/sendfriend/"),
        *_blocks("/catalog/product_compare/"),
        *_parameters(
            "product_list_order", "product_list_dir", "product_list_mode", "product_list_limit"
        ),
    ],
    # Its cart and account pages have another address in each language, and say noindex.
    "prestashop": [
        *_parameters("order", "resultsPerPage", "back", "id_currency"),
        *_blocks("/*?controller=search", "/*?controller=cart", "/*?controller=authentication"),
    ],
    "discourse": _blocks(
        "/admin/", "/auth/", "/session/", "/my/", "/email/", "/search$", "/search?", "/badges/"
    ),
    "phpbb": [
        *_blocks("/*/posting.php", "/*/ucp.php", "/*/memberlist.php", "/*/search.php"),
        *_blocks("/posting.php", "/ucp.php", "/memberlist.php", "/search.php"),
        *_parameters("hilit"),
        *_blocks("/*?view=print", "/*&view=print"),
    ],
    "gitea": _FORGE,
    "forgejo": _FORGE,
}
