from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0010_reviews_by_subject_only")]

    operations = [
        migrations.AddField(model_name="draft", name="written_by", field=models.JSONField(default=dict)),
        migrations.AddField(model_name="probe", name="earlier_facts", field=models.JSONField(default=list)),
    ]
