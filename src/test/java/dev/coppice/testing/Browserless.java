package dev.coppice.testing;

import dev.coppice.testing.TestServer.Reply;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A visitor to the console without a browser: it keeps cookies, and sends the CSRF token as a page would. */
public final class Browserless {
    private static final Pattern TOKEN = Pattern.compile("(?:name=\"_csrf\" value|data-csrf-token)=\"([^\"]+)\"");

    private final TestServer server;
    private final Map<String, String> cookies = new HashMap<>();
    private String csrfToken = "";

    public Browserless(TestServer server) {
        this.server = server;
    }

    /** Returns where the server sends the visitor next. */
    public String signIn(String name, String password) {
        get("/signin");
        String next = post("/signin", "username", name, "password", password)
                .headers()
                .firstValue("Location")
                .orElseThrow();
        get("/");
        return next;
    }

    public Reply get(String path, String... headers) {
        return call("GET", path, null, headers);
    }

    /** The fields come as name, value, name, value. */
    public Reply post(String path, String... fields) {
        return call("POST", path, form(fields));
    }

    public Reply call(String method, String path, String form, String... headers) {
        String cookie = cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; "));
        Stream<String> usual = Stream.of(
                "Cookie", cookie, "X-XSRF-TOKEN", csrfToken, "Content-Type", "application/x-www-form-urlencoded");
        Reply reply = server.call(
                method, path, form, Stream.concat(usual, Stream.of(headers)).toArray(String[]::new));
        for (String header : reply.headers().allValues("Set-Cookie")) {
            String[] parts = header.split(";")[0].split("=", 2);
            cookies.compute(parts[0], (name, old) -> parts[1].isEmpty() ? null : parts[1]);
        }
        TOKEN.matcher(reply.body()).results().findFirst().ifPresent(match -> csrfToken = match.group(1));
        return reply;
    }

    public static String form(String... fields) {
        return IntStream.range(0, fields.length / 2)
                .mapToObj(i -> fields[2 * i] + "=" + URLEncoder.encode(fields[2 * i + 1], StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
    }
}
