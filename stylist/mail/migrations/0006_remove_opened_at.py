from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("mail", "0005_store_due_time")]

    operations = [migrations.RemoveField("outbox", "opened_at")]
