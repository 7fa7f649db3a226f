package dev.coppice.api;

import java.util.List;

/**
 * A method that we serve.
 *
 * @param path as the controllers map it, after {@link #PREFIX}
 */
record ApiMethod(String resource, String name, String verb, String path) {
    static final String PREFIX = "bigquery/v2/";
    static final String JOBS = "projects/{project}/jobs";

    private static final String DATASETS = "projects/{project}/datasets";
    private static final String DATASET = DATASETS + "/{dataset}";
    private static final String TABLE = DATASET + "/tables/{table}";
    private static final String ROUTINE = DATASET + "/routines/{routine}";

    static final List<ApiMethod> ALL = List.of(
            new ApiMethod("projects", "list", "GET", "projects"),
            new ApiMethod("projects", "getServiceAccount", "GET", "projects/{project}/serviceAccount"),
            new ApiMethod("datasets", "list", "GET", DATASETS),
            new ApiMethod("datasets", "insert", "POST", DATASETS),
            new ApiMethod("datasets", "get", "GET", DATASET),
            new ApiMethod("datasets", "patch", "PATCH", DATASET),
            new ApiMethod("datasets", "update", "PUT", DATASET),
            new ApiMethod("datasets", "delete", "DELETE", DATASET),
            new ApiMethod("datasets", "undelete", "POST", DATASET + ":undelete"),
            new ApiMethod("tables", "list", "GET", DATASET + "/tables"),
            new ApiMethod("tables", "insert", "POST", DATASET + "/tables"),
            new ApiMethod("tables", "get", "GET", TABLE),
            new ApiMethod("tables", "patch", "PATCH", TABLE),
            new ApiMethod("tables", "update", "PUT", TABLE),
            new ApiMethod("tables", "delete", "DELETE", TABLE),
            new ApiMethod("tables", "getIamPolicy", "POST", TABLE + ":getIamPolicy"),
            new ApiMethod("tables", "setIamPolicy", "POST", TABLE + ":setIamPolicy"),
            new ApiMethod("tables", "testIamPermissions", "POST", TABLE + ":testIamPermissions"),
            new ApiMethod("tabledata", "list", "GET", TABLE + "/data"),
            new ApiMethod("tabledata", "insertAll", "POST", TABLE + "/insertAll"),
            new ApiMethod("routines", "list", "GET", DATASET + "/routines"),
            new ApiMethod("routines", "insert", "POST", DATASET + "/routines"),
            new ApiMethod("routines", "get", "GET", ROUTINE),
            new ApiMethod("routines", "update", "PUT", ROUTINE),
            new ApiMethod("routines", "delete", "DELETE", ROUTINE),
            new ApiMethod("routines", "testIamPermissions", "POST", ROUTINE + ":testIamPermissions"),
            new ApiMethod("jobs", "list", "GET", JOBS),
            new ApiMethod("jobs", "insert", "POST", JOBS),
            new ApiMethod("jobs", "get", "GET", JOBS + "/{job}"),
            new ApiMethod("jobs", "cancel", "POST", JOBS + "/{job}/cancel"),
            new ApiMethod("jobs", "delete", "DELETE", JOBS + "/{job}/delete"),
            new ApiMethod("jobs", "query", "POST", "projects/{project}/queries"),
            new ApiMethod("jobs", "getQueryResults", "GET", "projects/{project}/queries/{job}"));

    String id() {
        return resource + "." + name;
    }
}
