package dev.coppice.execution.load;

import dev.coppice.bucket.BucketService;
import dev.coppice.bucket.Buckets;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.execution.query.ExternalTables;
import dev.coppice.execution.query.ScanInput;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.write.LimitedValues;
import dev.coppice.format.ExternalMapping;
import dev.coppice.format.FilePreview;
import dev.coppice.format.FileReaders;
import dev.coppice.format.detect.Spellings;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.parquet.ParquetGroups;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.RowStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Defines external tables over users' files, and opens those files for scans. A scan reads plain Parquet columns in
 * place, and anything else through a scratch copy.
 */
public final class ExternalFiles implements ExternalTables {
    private final BucketService buckets;
    private final FileReaders readers;
    private final Storage storage;
    private final DuckDb duckDb;

    public ExternalFiles(DataDirectory directory, Catalog catalog, Storage storage, DuckDb duckDb) {
        this.buckets = new BucketService(new Buckets(directory), catalog);
        this.readers = new FileReaders(() -> duckDb);
        this.storage = storage;
        this.duckDb = duckDb;
    }

    public BucketService buckets() {
        return buckets;
    }

    FileReaders readers() {
        return readers;
    }

    /** The table with its options checked and its schema complete. It keeps what detection found, to read by it later. */
    public Table define(User user, Table table, Progress progress) {
        return define(user, table, ColumnMapping.NONE, progress);
    }

    /** @param mapping what becomes of the columns that are detected for a table with none */
    public Table define(User user, Table table, ColumnMapping mapping, Progress progress) {
        return define(user, table, mapping, progress, note -> {});
    }

    Table define(User user, Table table, ColumnMapping mapping, Progress progress, Consumer<String> notes) {
        FileSource source = sourceOf(table);
        ReadOptions options = ReadOptions.parse(source.options());
        buckets.checkReadable(user, source);
        boolean detects = table.schema().columns().isEmpty();
        Schema schema = table.schema();
        Map<String, String> settled = new HashMap<>(source.options());
        if (!detects && options.hive().mode() == ReadOptions.HiveMode.CUSTOM) {
            // Every column is stated, so the files need not be there yet.
            schema = Schema.of(Stream.concat(
                            schema.columns().stream(),
                            options.hive().statedKeys().stream()
                                    .filter(key ->
                                            table.schema().column(key.name()).isEmpty()))
                    .toList());
        } else if (detects || options.hive().prefix() != null) {
            FileRequest request = new FileRequest(buckets.files(user, source.uris()), options, schema, detects)
                    .withReference(buckets.reference(user, source))
                    .mappedBy(mapping);
            FilePreview found = readers.survey(request, progress);
            schema = found.schema();
            found.notes().forEach(notes);
            if (detects) {
                settled = new HashMap<>(ExternalMapping.options(mapping, found, settled));
                settled.remove(ReadOptions.ASSUME_HEADER);
            }
            settled.putIfAbsent("format", request.format().name());
            if (detects && request.format().isText() && !statesNumbers(mapping)) {
                settled.putIfAbsent(Spellings.EXACT_NUMBERS, "true");
            }
        }
        settled.putIfAbsent(
                "format", FileFormat.ofFileName(source.uris().get(0)).name());
        if (ReadOptions.looksDetectedByFirstVersion(settled)) {
            // Stating the default, which that version lacked, shows that these are the user's own.
            settled.put(Spellings.EXACT_NUMBERS, "false");
        }
        options.checkSuits(Objects.requireNonNull(ReadOptions.parse(settled).format()));
        return table.withSchema(schema).withDefinition(new Definition.External(new FileSource(source.uris(), settled)));
    }

    /** A number type that the user chose may change a value, as in a given schema. */
    private static boolean statesNumbers(ColumnMapping mapping) {
        return mapping.stated().types().stream()
                .anyMatch(type -> type instanceof ScalarType scalar && scalar.isNumber());
    }

    private static FileSource sourceOf(Table table) {
        return ((Definition.External) table.definition()).source();
    }

    @Override
    public ScanInput open(Scan scan, Session session) {
        FileSource source = sourceOf(scan.table());
        buckets.checkReadable(session.user(), source);
        FileRequest all = new FileRequest(
                buckets.files(session.user(), source.uris()),
                ReadOptions.parseStored(source.options()),
                scan.table().schema(),
                false);
        List<Column> needed =
                scan.bindings().stream().map(Scan.Binding::source).distinct().toList();
        ExternalPruning kept = new ExternalPruning(scan, all, needed);
        if (kept.files().isEmpty()) {
            return new ScanInput(List.of(), 0, 0, () -> {}, () -> {});
        }
        // Once the table has its columns, only Avro's defaults are left to take from a reference file.
        FileRequest request = all.narrowedTo(kept.files())
                .withReference(all.format() == FileFormat.AVRO ? buckets.reference(session.user(), source) : null);
        boolean asInFiles = !kept.needsFolders() && needed.stream().noneMatch(LimitedValues::hasLimits);
        Optional<ParquetGroups> inPlace = request.format() == FileFormat.PARQUET && asInFiles
                ? ParquetGroups.of(duckDb, request, needed, session.progress())
                : Optional.empty();
        if (inPlace.isPresent()) {
            ParquetGroups files = inPlace.get();
            return new ScanInput(
                    files.groups(),
                    kept.bytesRead(),
                    kept.bytesProcessed(),
                    files::checkUnchanged,
                    files::findFault,
                    () -> {});
        }
        // A file cannot count rows without a column.
        List<Column> copied = needed.isEmpty() ? List.of(Column.FILE_NAME) : needed;
        ScratchTable copy = readers.read(request, session.progress(), files -> {
            try (RowStream rows = LimitedValues.enforce(files.rows(copied), copied)) {
                return ScratchTable.write(storage, new Schema(copied, 0), rows, session.progress());
            }
        });
        ScanFiles scanFiles = storage.scratch().openWhole(copy.table().files().list(), needed);
        return new ScanInput(scanFiles.groups(), kept.bytesRead(), kept.bytesProcessed(), scanFiles::confirm, () -> {
            scanFiles.close();
            copy.close();
        });
    }
}
