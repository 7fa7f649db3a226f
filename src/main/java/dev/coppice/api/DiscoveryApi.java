package dev.coppice.api;

import dev.coppice.metadata.RequestFields;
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
    private static final Pattern PATH_PARAMETER = Pattern.compile("\\{\\+(\\w+)}");
    private static final Set<String> FLAGS =
            Set.of("all", "allUsers", "deleteContents", "autodetect_schema", "formatOptions.useInt64Timestamp");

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
                .put("servicePath", ApiMethod.PREFIX)
                .put("basePath", "/" + ApiMethod.PREFIX)
                .put("baseUrl", root + ApiMethod.PREFIX);
        document.putObject("schemas")
                .putObject("Resource")
                .put("id", "Resource")
                .put("type", "object")
                .putObject("properties");
        for (ApiMethod method : ApiMethod.ALL) {
            document.withObjectProperty("resources")
                    .withObjectProperty(method.resource())
                    .withObjectProperty("methods")
                    .set(method.name(), describe(method));
        }
        return document;
    }

    private static ObjectNode describe(ApiMethod method) {
        String id = "bigquery." + method.id();
        String path = template(method.path());
        ObjectNode description =
                Wire.object().put("id", id).put("httpMethod", method.verb()).put("path", path);
        ObjectNode parameters = description.putObject("parameters");
        ArrayNode order = description.putArray("parameterOrder");
        PATH_PARAMETER.matcher(path).results().map(match -> match.group(1)).forEach(name -> {
            parameters.set(name, parameter(name, "path").put("required", true));
            order.add(name);
        });
        RequestFields.namesIn(method.id()).forEach(name -> parameters.set(name, parameter(name, "query")));
        if (method.verb().startsWith("P") && !method.name().equals("cancel")) {
            description.putObject("request").put("$ref", "Resource");
        }
        if (!method.verb().equals("DELETE")) {
            description.putObject("response").put("$ref", "Resource");
        }
        if (id.equals("bigquery.jobs.insert")) {
            ObjectNode upload = description.put("supportsMediaUpload", true).putObject("mediaUpload");
            upload.putArray("accept").add("*/*");
            Stream.of("simple", "resumable")
                    .forEach(protocol -> upload.withObjectProperty("protocols")
                            .putObject(protocol)
                            .put("multipart", true)
                            .put("path", "/upload/" + ApiMethod.PREFIX + template(ApiMethod.JOBS)));
        }
        return description;
    }

    /** The path with its variables as Google names them. */
    private static String template(String path) {
        return path.replaceFirst(".*:", "{+resource}:").replaceAll("\\{(\\w+)}", "{+$1Id}");
    }

    private static ObjectNode parameter(String name, String location) {
        return Wire.object()
                .put("type", FLAGS.contains(name) ? "boolean" : "string")
                .put("location", location)
                .put("repeated", name.equals("stateFilter"));
    }
}
