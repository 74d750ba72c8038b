from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Makes a bare `{{ form }}` come out in the site's style."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
