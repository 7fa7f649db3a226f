package dev.coppice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The SQL test files, as material for tests that need many real statements. */
public final class SqlCorpus {
    private SqlCorpus() {}

    /** The cases of each file under this folder of {@code src/test/resources/sql}. */
    public static List<List<SqlCase>> files(String folder) {
        try (Stream<Path> paths = Files.walk(Path.of("src/test/resources/sql", folder))) {
            List<List<SqlCase>> files = new ArrayList<>();
            for (Path file : paths.filter(path -> path.toString().endsWith(".sqltest"))
                    .sorted()
                    .toList()) {
                files.add(SqlCase.parse(Files.readAllLines(file)));
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
