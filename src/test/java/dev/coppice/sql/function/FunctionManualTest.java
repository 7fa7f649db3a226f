package dev.coppice.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.sql.function.library.Functions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual's list of functions true to the declarations. */
class FunctionManualTest {
    private static final Path MANUAL = Path.of("docs", "functions.md");
    private static final String REGENERATE = "./mvnw test -Dtest=FunctionManualTest -Dregenerate=true";

    @Test
    void theManualListsTheDeclarations() throws IOException {
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(MANUAL, manual());
        }
        assertThat(MANUAL).as("Run %s", REGENERATE).usingCharset("UTF-8").hasContent(manual());
    }

    private static String manual() {
        String introduction = """
                # Functions

                Every built-in function, with the arguments that it takes. Each has its
                [BigQuery meaning](https://cloud.google.com/bigquery/docs/reference/standard-sql/functions-all);
                [SQL](sql.md) lists the differences, and the operators. Write `SAFE.` before a name to get NULL in place of
                that function's error.

                In a signature, `[x]` is optional, `[x, ...]` repeats, and `name => x` may be passed by name. The arguments
                marked `T1` are coerced to one type, and `ANY` is any type.

                This page is generated from the declarations by `%s`.
                """;
        return introduction.formatted(REGENERATE)
                + Functions.families().stream().map(FunctionManualTest::section).collect(Collectors.joining());
    }

    private static String section(Family family) {
        List<String> rows = family.functions().stream()
                .filter(function -> !function.name().startsWith("$") && Functions.get(function.name()) == function)
                .sorted(Comparator.comparing(SqlFunction::name))
                .map(FunctionManualTest::row)
                .toList();
        return rows.isEmpty()
                ? ""
                : "\n## " + family.title() + "\n\n| Function | Signatures |\n|---|---|\n" + String.join("", rows);
    }

    private static String row(SqlFunction function) {
        String names = Stream.concat(Stream.of(function.name()), function.aliases().stream())
                .collect(Collectors.joining("`, `", "`", "`"));
        String signatures = function.signatures().stream()
                .map(signature -> signature.substring(function.name().length()))
                .collect(Collectors.joining("`<br>`", "`", "`"));
        return "| " + names + " | " + signatures + " |\n";
    }
}
