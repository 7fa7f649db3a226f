package dev.coppice.api;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes the methods that we serve, in Google's discovery format. The bq tool builds its client from this. */
@RestController
final class DiscoveryApi {
    private static final String SERVICE_PATH = "bigquery/v2/";
    private static final String DATASETS = "projects/{+projectId}/datasets";
    private static final String DATASET = DATASETS + "/{+datasetId}";
    private static final String TABLE = DATASET + "/tables/{+tableId}";
    private static final String ROUTINE = DATASET + "/routines/{+routineId}";
    private static final String JOBS = "projects/{+projectId}/jobs";
    private static final String PAGING = " maxResults pageToken";
    private static final String ROWS =
            PAGING + " startIndex formatOptions.useInt64Timestamp formatOptions.timestampOutputFormat";
    private static final Pattern PATH_PARAMETER = Pattern.compile("\\{\\+(\\w+)}");
    private static final Set<String> FLAGS =
            Set.of("all", "allUsers", "deleteContents", "autodetect_schema", "formatOptions.useInt64Timestamp");

    private record Method(String resource, String name, String verb, String path, String queryParameters) {}

    private static final List<Method> METHODS = List.of(
            new Method("projects", "list", "GET", "projects", PAGING),
            new Method("datasets", "list", "GET", DATASETS, "all filter" + PAGING),
            new Method("datasets", "insert", "POST", DATASETS, "accessPolicyVersion"),
            new Method("datasets", "get", "GET", DATASET, "accessPolicyVersion datasetView"),
            new Method("datasets", "patch", "PATCH", DATASET, "accessPolicyVersion updateMode"),
            new Method("datasets", "update", "PUT", DATASET, "accessPolicyVersion updateMode"),
            new Method("datasets", "delete", "DELETE", DATASET, "deleteContents"),
            new Method("tables", "list", "GET", DATASET + "/tables", PAGING),
            new Method("tables", "insert", "POST", DATASET + "/tables", ""),
            new Method("tables", "get", "GET", TABLE, "view"),
            new Method("tables", "patch", "PATCH", TABLE, "autodetect_schema"),
            new Method("tables", "update", "PUT", TABLE, "autodetect_schema"),
            new Method("tables", "delete", "DELETE", TABLE, ""),
            new Method("tables", "getIamPolicy", "POST", "{+resource}:getIamPolicy", ""),
            new Method("tables", "setIamPolicy", "POST", "{+resource}:setIamPolicy", ""),
            new Method("tabledata", "list", "GET", TABLE + "/data", "selectedFields" + ROWS),
            new Method("tabledata", "insertAll", "POST", TABLE + "/insertAll", ""),
            new Method("routines", "list", "GET", DATASET + "/routines", "filter readMask" + PAGING),
            new Method("routines", "insert", "POST", DATASET + "/routines", ""),
            new Method("routines", "get", "GET", ROUTINE, "readMask"),
            new Method("routines", "update", "PUT", ROUTINE, ""),
            new Method("routines", "delete", "DELETE", ROUTINE, ""),
            new Method(
                    "jobs",
                    "list",
                    "GET",
                    JOBS,
                    "allUsers minCreationTime maxCreationTime parentJobId projection stateFilter" + PAGING),
            new Method("jobs", "insert", "POST", JOBS, ""),
            new Method("jobs", "get", "GET", JOBS + "/{+jobId}", "location"),
            new Method("jobs", "cancel", "POST", JOBS + "/{+jobId}/cancel", "location"),
            new Method("jobs", "query", "POST", "projects/{+projectId}/queries", ""),
            new Method(
                    "jobs",
                    "getQueryResults",
                    "GET",
                    "projects/{+projectId}/queries/{+jobId}",
                    "location timeoutMs" + ROWS));

    @GetMapping({"/$discovery/rest", "/discovery/v1/apis/bigquery/v2/rest"})
    ObjectNode document() {
        String root = ServletUriComponentsBuilder.fromCurrentContextPath().toUriString() + "/";
        ObjectNode document = Wire.object()
                .put("kind", "discovery#restDescription")
                .put("discoveryVersion", "v1")
                .put("id", "bigquery:v2")
                .put("name", "bigquery")
                .put("version", "v2")
                .put("title", "Coppice")
                .put("protocol", "rest")
                .put("rootUrl", root)
                .put("servicePath", SERVICE_PATH)
                .put("basePath", "/" + SERVICE_PATH)
                .put("baseUrl", root + SERVICE_PATH);
        document.putObject("schemas")
                .putObject("Resource")
                .put("id", "Resource")
                .put("type", "object")
                .putObject("properties");
        ObjectNode common = document.putObject("parameters");
        Stream.of("alt", "fields", "key", "prettyPrint", "quotaUser")
                .forEach(name -> common.set(name, parameter(name, "query")));
        for (Method method : METHODS) {
            document.withObjectProperty("resources")
                    .withObjectProperty(method.resource)
                    .withObjectProperty("methods")
                    .set(method.name, describe(method));
        }
        return document;
    }

    private static ObjectNode describe(Method method) {
        String id = "bigquery." + method.resource + "." + method.name;
        ObjectNode description =
                Wire.object().put("id", id).put("httpMethod", method.verb).put("path", method.path);
        ObjectNode parameters = description.putObject("parameters");
        ArrayNode order = description.putArray("parameterOrder");
        PATH_PARAMETER
                .matcher(method.path)
                .results()
                .map(match -> match.group(1))
                .forEach(name -> {
                    parameters.set(name, parameter(name, "path").put("required", true));
                    order.add(name);
                });
        Splitter.on(' ')
                .omitEmptyStrings()
                .split(method.queryParameters)
                .forEach(name -> parameters.set(name, parameter(name, "query")));
        if (method.verb.startsWith("P") && !method.name.equals("cancel")) {
            description.putObject("request").put("$ref", "Resource");
        }
        if (!method.verb.equals("DELETE")) {
            description.putObject("response").put("$ref", "Resource");
        }
        if (id.equals("bigquery.jobs.insert")) {
            ObjectNode upload = description.put("supportsMediaUpload", true).putObject("mediaUpload");
            upload.putArray("accept").add("*/*");
            Stream.of("simple", "resumable")
                    .forEach(protocol -> upload.withObjectProperty("protocols")
                            .putObject(protocol)
                            .put("multipart", true)
                            .put("path", "/upload/" + SERVICE_PATH + JOBS));
        }
        return description;
    }

    private static ObjectNode parameter(String name, String location) {
        return Wire.object()
                .put("type", FLAGS.contains(name) ? "boolean" : "string")
                .put("location", location)
                .put("repeated", name.equals("stateFilter"));
    }
}
