package dev.coppice.metadata;

import com.google.common.collect.ImmutableSet;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the IAM permissions that Coppice checks, each with BigQuery's id for it. */
public enum Permission {
    PROJECTS_SET_POLICY("resourcemanager.projects.setIamPolicy"),
    JOBS_CREATE("bigquery.jobs.create"),
    JOBS_LIST_ALL("bigquery.jobs.listAll"),
    JOBS_UPDATE("bigquery.jobs.update"),
    JOBS_DELETE("bigquery.jobs.delete"),
    READ_SESSIONS_CREATE(
            "bigquery.readsessions.create", "bigquery.readsessions.getData", "bigquery.readsessions.update"),
    DATASETS_CREATE("bigquery.datasets.create"),
    DATASETS_GET("bigquery.datasets.get"),
    DATASETS_UPDATE("bigquery.datasets.update"),
    DATASETS_DELETE("bigquery.datasets.delete"),
    TABLES_LIST("bigquery.tables.list"),
    TABLES_GET("bigquery.tables.get"),
    TABLES_GET_DATA("bigquery.tables.getData", "bigquery.tables.export", "bigquery.tables.createSnapshot"),
    TABLES_CREATE("bigquery.tables.create", "bigquery.tables.restoreSnapshot"),
    TABLES_UPDATE("bigquery.tables.update"),
    TABLES_UPDATE_DATA("bigquery.tables.updateData"),
    TABLES_DELETE("bigquery.tables.delete", "bigquery.tables.deleteSnapshot"),
    TABLES_SET_POLICY("bigquery.tables.setIamPolicy", "bigquery.tables.getIamPolicy", "bigquery.tables.setCategory"),
    ROUTINES_GET("bigquery.routines.get", "bigquery.routines.list"),
    ROUTINES_UPDATE("bigquery.routines.update", "bigquery.routines.create", "bigquery.routines.delete"),
    RESTRICTED_COLUMNS_GET("datacatalog.categories.fineGrainedGet");

    private final String id;
    private final ImmutableSet<String> covered;

    /** @param covered BigQuery's finer permissions, for which Coppice checks this one */
    Permission(String id, String... covered) {
        this.id = id;
        this.covered = ImmutableSet.copyOf(covered);
    }

    /** What Coppice checks where BigQuery checks the permission of this id. */
    public static Optional<Permission> covering(String id) {
        return Stream.of(values())
                .filter(permission -> permission.id.equals(id) || permission.covered.contains(id))
                .findFirst();
    }

    public String id() {
        return id;
    }
}
