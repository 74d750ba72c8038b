"""Apps, middleware, templates and logs."""

from pathlib import Path

from stylist.settings.environment import env

_package = Path(__file__).resolve().parent.parent
# Templates and static files lie inside the package in a wheel, and beside it in a checkout.
_assets = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "stylist",
    "stylist.accounts",
    "stylist.api",
    "stylist.customers",
    "stylist.earnings",
    "stylist.holdout",
    "stylist.mail",
    "stylist.operations",
    "stylist.publishing",
    "stylist.shop",
    "stylist.staff",
    "stylist.staff.results",
    "stylist.stores",
    "stylist.storefront.own_photos",
    "stylist.web",
    "recommender",
    "recommender.outfits",
    "catalog",
    "catalog.vision",
    "catalog.labels",
    "core",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "stylist.web.middleware.ShopMiddleware",
    "corsheaders.middleware.CorsMiddleware",  # It needs the shop's address.
]

ROOT_URLCONF = "stylist.urls"
WSGI_APPLICATION = "stylist.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "stylist.web.context.shop",
            ],
        },
    }
]
FORM_RENDERER = "stylist.web.form_renderer.FormRenderer"
FORMS_URLFIELD_ASSUME_HTTPS = True

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step to forget
WHITENOISE_MAX_AGE = 600

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "stylist.logs.RedactingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("STYLIST_LOG_LEVEL", "WARNING").upper()},
    "loggers": {"django": {"handlers": [], "level": "NOTSET"}},
}
