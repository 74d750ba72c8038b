from django.db import migrations
from django.db.models import OuterRef, Subquery


def link_to_users(apps, schema_editor):
    owner = apps.get_model("accounts", "User").objects.filter(email=OuterRef("to"))
    apps.get_model("mail", "AccountMail").objects.update(user=Subquery(owner.values("pk")))


class Migration(migrations.Migration):
    dependencies = [("mail", "0002_account_mail_user")]

    operations = [migrations.RunPython(link_to_users, migrations.RunPython.noop)]
