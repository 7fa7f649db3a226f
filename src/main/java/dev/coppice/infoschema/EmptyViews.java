package dev.coppice.infoschema;

import com.google.common.io.Resources;
import dev.coppice.infoschema.MetadataView.Qualifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads the views that never have a row from {@code empty-views.txt}. */
final class EmptyViews {
    private static final String OPTIONAL_SUFFIX = "[_BY_PROJECT]";

    private EmptyViews() {}

    static List<MetadataView<?>> all() {
        return text().replaceAll("\\R +", " ")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .flatMap(EmptyViews::views)
                .toList();
    }

    private static Stream<MetadataView<?>> views(String line) {
        String[] parts = line.split(" ", 3);
        return Arrays.stream(parts[0].split(","))
                .flatMap(name ->
                        Stream.of(name.replace(OPTIONAL_SUFFIX, ""), name.replace(OPTIONAL_SUFFIX, "_BY_PROJECT")))
                .distinct()
                .map(name -> new MetadataView<>(name, Qualifier.valueOf(parts[1]), extent -> Stream.empty())
                        .absent(parts[2]));
    }

    private static String text() {
        try {
            return Resources.toString(
                    Resources.getResource(EmptyViews.class, "/infoschema/empty-views.txt"), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
