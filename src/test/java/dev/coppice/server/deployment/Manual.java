package dev.coppice.server.deployment;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a section of {@code docs/admin.md}, so that what is tested is what it says. */
record Manual(String text) {

    static Manual section(String heading) {
        try {
            return new Manual(
                    first("(?s)\n## " + heading + "\n(.*?)\n## ", Files.readString(Path.of("docs/admin.md"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The server's settings that it names, but for the address and the port: a test keeps to a free one on loopback. */
    List<String> settings() {
        return Pattern.compile("--server\\.(?!address|port)[\\w.-]+=[\\w.]+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    String code(String language) {
        return first("(?s)```" + language + "\n(.*?)```", text);
    }

    private static String first(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
