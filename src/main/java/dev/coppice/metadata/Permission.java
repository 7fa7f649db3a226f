package dev.coppice.metadata;

/** Lists the IAM permissions that Coppice checks, each with BigQuery's id for it. */
public enum Permission {
    PROJECTS_SET_POLICY("resourcemanager.projects.setIamPolicy"),
    JOBS_CREATE("bigquery.jobs.create"),
    JOBS_LIST_ALL("bigquery.jobs.listAll"),
    JOBS_UPDATE("bigquery.jobs.update"),
    DATASETS_CREATE("bigquery.datasets.create"),
    DATASETS_GET("bigquery.datasets.get"),
    DATASETS_UPDATE("bigquery.datasets.update"),
    DATASETS_DELETE("bigquery.datasets.delete"),
    TABLES_LIST("bigquery.tables.list"),
    TABLES_GET("bigquery.tables.get"),
    TABLES_GET_DATA("bigquery.tables.getData"),
    TABLES_CREATE("bigquery.tables.create"),
    TABLES_UPDATE("bigquery.tables.update"),
    TABLES_UPDATE_DATA("bigquery.tables.updateData"),
    TABLES_DELETE("bigquery.tables.delete"),
    TABLES_SET_POLICY("bigquery.tables.setIamPolicy"),
    ROUTINES_GET("bigquery.routines.get"),
    ROUTINES_UPDATE("bigquery.routines.update"),
    RESTRICTED_COLUMNS_GET("datacatalog.categories.fineGrainedGet");

    private final String id;

    Permission(String id) {
        this.id = id;
    }

    public String id() {
        return id;
    }
}
