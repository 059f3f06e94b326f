from django.urls import path

from reviews.agent_runs.views import preflight, recipes, runs, tasks

API_SECTION = "Tasks"
PUBLIC_READS = ["runs", "preflight"]

project_urls = [
    path("api/v1/runs", runs.RunList.as_view(), name="runs"),
    path("api/v1/preflight", preflight.Preflight.as_view(), name="preflight"),
    path("runs/<int:run>/", runs.RunDetail.as_view(), name="run"),
    path("runs/<int:run>/trust/", runs.TrustRun.as_view(), name="trust-run"),
    path("runs/<int:run>/dismiss/", runs.DismissRun.as_view(), name="dismiss-run"),
    path("runs/<int:run>/restore/", runs.RestoreRun.as_view(), name="restore-run"),
    path("recipes/", recipes.RecipeList.as_view(), name="recipes"),
    path("recipes/<int:recipe>/", recipes.RecipeDetail.as_view(), name="recipe"),
    path("recipes/<int:recipe>/approve/", recipes.ApproveRecipe.as_view(), name="approve-recipe"),
    path("recipes/<int:recipe>/retire/", recipes.RetireRecipe.as_view(), name="retire-recipe"),
]

subject_urls = [
    path("aes/", tasks.TaskHistory.as_view(), name="task-history"),
    path("links/", tasks.LinkList.as_view(), name="links"),
    path("links/<int:link>/remove/", tasks.RemoveLink.as_view(), name="remove-link"),
]
