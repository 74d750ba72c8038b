add_action('wp_head', function () {
    echo <<<'HTML'
{% include "api/snippets/loader.html" %}HTML;
});

add_action('woocommerce_after_single_product', function () {
    echo '<stylist-look></stylist-look><stylist-similar></stylist-similar>';
    echo do_shortcode('[stylist_picks]');
});

add_shortcode('stylist_picks', fn () => '<stylist-picks token="' . stylist_token() . '"></stylist-picks>');

function stylist_token() {
    if (!is_user_logged_in()) return '';
    // Anyone can type any address into an account, so it must be confirmed, or first used by this one.
    $user = wp_get_current_user();
    $email = strtolower($user->user_email);
    $confirmed = get_user_meta($user->ID, '_wc_email_verified_' . rtrim($GLOBALS['wpdb']->prefix, '_'), true);
    $first = wc_get_orders(['billing_email' => $email, 'status' => 'completed', 'order' => 'ASC', 'limit' => 1]);
    if (!$email || ($confirmed !== $email && (!$first || $first[0]->get_customer_id() !== $user->ID))) return '';

    $encode = fn ($bytes) => rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
    $token = $encode('{"alg":"HS256"}') . '.' . $encode(json_encode(['email' => $email, 'exp' => time() + 600]));
    return $token . '.' . $encode(hash_hmac('sha256', $token, '{{ secret }}', true));
}
