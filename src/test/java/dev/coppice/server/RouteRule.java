package dev.coppice.server;

import dev.coppice.console.Links;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One line of {@code access/routes.txt}. */
record RouteRule(String method, String pattern, String needs, String example) {

    static List<RouteRule> all() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/access/routes.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(RouteRule::parse)
                .toList();
    }

    private static RouteRule parse(String line) {
        String[] parts = (line + " | ").split("\\s*\\|\\s*", -1);
        String[] route = parts[0].split(" ");
        String pattern = route[1].replace("@t", Links.TABLE)
                .replace("@d", Links.DATASET)
                .replace("@j", Links.JOB)
                .replace("@p", Links.PROJECT);
        return new RouteRule(route[0], pattern, parts[1], parts[2]);
    }

    String route() {
        return method + " " + pattern;
    }

    boolean isApi() {
        return Stream.of("/bigquery", "/upload", "/actuator", "/coppice", "/discovery", "/$")
                .anyMatch(pattern::startsWith);
    }

    boolean isOpen() {
        return needs.equals("anyone");
    }

    /** A null role is a user with no grant at all. */
    boolean allows(Role role) {
        if (isOpen() || needs.equals("admin") || needs.equals("owner")) {
            return isOpen();
        }
        return role != null
                && Stream.of(needs.split(" "))
                        .map(Permission::valueOf)
                        .allMatch(permission -> role.has(permission) || Role.JOB_USER.has(permission));
    }

    /** The usual fields with the example's over them, or with the word "only", the example's alone. */
    Map<String, String> fields(Map<String, String> usual) {
        Map<String, String> fields = new HashMap<>(example.startsWith("only") ? Map.of() : usual);
        if (!example.startsWith("{")) {
            Stream.of(example.split("&"))
                    .map(field -> field.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> fields.put(pair[0], pair[1].translateEscapes()));
        }
        return fields;
    }
}
