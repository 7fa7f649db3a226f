package dev.coppice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The SQL test files, as material for tests that need many real statements. */
public final class SqlCorpus {
    private static final Path ROOT = Path.of("src/test/resources/sql");

    private SqlCorpus() {}

    /** The cases of each file under this folder of {@code src/test/resources/sql}. */
    public static List<List<SqlCase>> files(String folder) {
        return paths(ROOT.resolve(folder)).stream().map(SqlCorpus::cases).toList();
    }

    /** A test for each file whose path matches {@code -Dsql.files=REGEX}, or else the usual pattern. */
    public static List<DynamicTest> tests(String usual, Consumer<List<SqlCase>> test) {
        Pattern wanted = Pattern.compile(System.getProperty("sql.files", usual));
        return paths(ROOT).stream()
                .filter(file -> wanted.matcher(file.toString()).find())
                .map(file -> DynamicTest.dynamicTest(ROOT.relativize(file).toString(), () -> test.accept(cases(file))))
                .toList();
    }

    /** Fails with all that is wrong with any of the cases. */
    public static void checkAll(List<SqlCase> cases, Function<SqlCase, Optional<String>> check) {
        assertThat(cases).isNotEmpty();
        List<String> failures = new ArrayList<>();
        for (SqlCase each : cases) {
            check.apply(each)
                    .ifPresent(problem -> failures.add("\n  line " + each.line() + ": "
                            + each.sql().lines().findFirst().orElse("") + "\n    " + problem));
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    failures.size() + " of " + cases.size() + " cases failed" + String.join("", failures));
        }
    }

    private static List<Path> paths(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(".sqltest"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<SqlCase> cases(Path file) {
        try {
            return SqlCase.parse(Files.readAllLines(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
