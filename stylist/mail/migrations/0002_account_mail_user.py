import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mail", "0001_initial")]

    operations = [
        # These tables stay as they are, and now belong to customers.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(name="Subscription"),
                migrations.DeleteModel(name="Suppression"),
            ]
        ),
        migrations.AddField(
            model_name="accountmail",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="account_mails",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
