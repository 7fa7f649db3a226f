package dev.coppice.seed;

import static java.util.Objects.requireNonNull;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.resource.ProjectService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells what each file and folder of a seed stands for. It refuses a file that would stand for nothing. */
final class SeedFolder {
    private static final Pattern TABLE_FILE = Pattern.compile(
            "(?<table>[^.]+)\\.(?:(?<schema>schema\\.json)|parquet|avro|orc|(?:csv|tsv|json|jsonl|ndjson)(?:\\.gz)?)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern IGNORED = Pattern.compile(
            "\\..*|.*~|~\\$.*|__MACOSX|README(\\.txt)?|.*\\.md|Thumbs\\.db|desktop\\.ini", Pattern.CASE_INSENSITIVE);

    /** Each of these is in the order of its paths. */
    final Map<Path, ProjectId> projects = new TreeMap<>();

    final Map<Path, DatasetId> datasets = new TreeMap<>();
    final Map<Path, TableId> schemas = new TreeMap<>();
    final Map<Path, TableId> rows = new TreeMap<>();

    /** In the order of their names, whichever folders they are in. */
    final SortedSet<Path> scripts = new TreeSet<>(
            Comparator.comparing((Path script) -> script.getFileName().toString())
                    .thenComparing(Comparator.naturalOrder()));

    private final Map<TableId, Path> rowsByTable = new HashMap<>();

    SeedFolder(Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            throw CoppiceException.invalid("There is no such folder");
        }
        for (Path entry : entriesOf(root)) {
            add(entry, 0);
        }
    }

    /** That of its folder. At the top, it is the seed's only project, or else the server's first. */
    ProjectId projectOf(Path script) {
        DatasetId dataset = datasetOf(script);
        ProjectId atTop = projects.size() == 1 ? projects.values().iterator().next() : ProjectService.FIRST;
        return dataset != null ? dataset.projectId() : projects.getOrDefault(script.getParent(), atTop);
    }

    @Nullable
    DatasetId datasetOf(Path file) {
        return datasets.get(file.getParent());
    }

    static boolean hasHeader(Path file) {
        return Names.fold(file.getFileName().toString()).matches(".*\\.[ct]sv(\\.gz)?");
    }

    private static List<Path> entriesOf(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry ->
                            !IGNORED.matcher(entry.getFileName().toString()).matches())
                    .sorted()
                    .toList();
        }
    }

    private void add(Path entry, int depth) throws IOException {
        String name = entry.getFileName().toString();
        if (!Files.isDirectory(entry)) {
            addFile(entry, name);
            return;
        }
        switch (depth) {
            case 0 -> projects.put(entry, new ProjectId(name));
            case 1 ->
                datasets.put(
                        entry, requireNonNull(projects.get(entry.getParent())).dataset(name));
            default -> throw new SeedException(entry, "A dataset's folder holds only files");
        }
        for (Path inner : entriesOf(entry)) {
            add(inner, depth + 1);
        }
    }

    private void addFile(Path file, String name) {
        if (Names.fold(name).endsWith(".sql")) {
            scripts.add(file);
            return;
        }
        DatasetId dataset = datasetOf(file);
        Matcher parts = TABLE_FILE.matcher(name);
        if (dataset == null || !parts.matches()) {
            throw new SeedException(
                    file,
                    "A seed holds *.sql files, and PROJECT/DATASET/TABLE.csv, .json, .jsonl, .parquet, .avro, .orc or .schema.json");
        }
        TableId table = dataset.table(parts.group("table"));
        if (parts.group("schema") != null) {
            schemas.put(file, table);
            return;
        }
        Path other = rowsByTable.put(table, file);
        if (other != null) {
            throw new SeedException(file, "The table has its rows in " + other.getFileName() + " already");
        }
        rows.put(file, table);
    }
}
