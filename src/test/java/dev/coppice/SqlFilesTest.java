package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.SqlCase;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every file under {@code src/test/resources/sql}, or those whose paths match {@code -Dsql.files=REGEX}. */
class SqlFilesTest {
    private static final Path ROOT = Path.of("src/test/resources/sql");

    @TestFactory
    List<DynamicTest> files() throws IOException {
        Pattern wanted = Pattern.compile(System.getProperty("sql.files", ""));
        try (Stream<Path> files = Files.walk(ROOT)) {
            return files.filter(file -> file.toString().endsWith(".sqltest")
                            && wanted.matcher(file.toString()).find())
                    .sorted()
                    .map(file -> DynamicTest.dynamicTest(ROOT.relativize(file).toString(), () -> run(file)))
                    .toList();
        }
    }

    private static void run(Path file) throws IOException {
        TestWarehouse warehouse = TestWarehouse.fresh();
        List<SqlCase> cases = SqlCase.parse(Files.readAllLines(file));
        assertThat(cases).isNotEmpty();
        List<String> failures = new ArrayList<>();
        for (SqlCase each : cases) {
            each.check(warehouse)
                    .ifPresent(problem -> failures.add("\n  line " + each.line() + ": "
                            + each.sql().lines().findFirst().orElse("") + "\n    " + problem));
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    failures.size() + " of " + cases.size() + " cases failed" + String.join("", failures));
        }
    }
}
