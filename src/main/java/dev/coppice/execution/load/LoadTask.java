package dev.coppice.execution.load;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Portions;
import dev.coppice.common.Progress;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.format.FileReaders;
import dev.coppice.format.FileRows;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.vector.RowStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Turns users' files into plain table files on a worker, with the readers that the server itself uses. */
record LoadTask(
        StagingDirectory staging,
        List<Source> sources,
        @Nullable Source reference,
        Map<String, String> options,
        Schema schema,
        boolean detect,
        ColumnMapping mapping)
        implements Serializable {
    private static final long PORTION_BYTES = 64 << 20;
    private static final int SMALL_LOAD_PORTIONS = 8;
    private static final long PARQUET_MEMORY_BYTES = 512 << 20;

    /** A {@link SourceFile} that can travel. */
    record Source(String name, String path, long size) implements Serializable {

        static Source of(SourceFile file) {
            return new Source(file.name(), file.path().toString(), file.size());
        }

        SourceFile arrived() {
            return new SourceFile(name, Path.of(path), size);
        }
    }

    record Read(Schema schema, List<DataFile> files, List<String> notes, long badRows) implements Serializable {}

    static LoadTask of(FileRequest request, Map<String, String> options, StagingDirectory staging) {
        List<Source> sources = request.files().stream().map(Source::of).toList();
        SourceFile reference = request.reference();
        return new LoadTask(
                staging,
                sources,
                reference == null ? null : Source.of(reference),
                options,
                request.schema(),
                request.detect(),
                request.mapping());
    }

    /** All the files, just as the server would read them. */
    Cluster.Task<Read> whole() {
        return progress -> withReaders(
                (readers, request) -> readers.read(request, progress, rows -> write(rows, request.files(), progress)));
    }

    /** A task for each run of files. Each takes its schema from the first rows of all, and fails if a row does not fit. */
    List<Cluster.Task<Read>> portions() {
        long bytes = sources.stream().mapToLong(Source::size).sum();
        return Portions.of(sources, Source::size, Math.min(PORTION_BYTES, bytes / SMALL_LOAD_PORTIONS)).stream()
                .map(this::portion)
                .toList();
    }

    private Cluster.Task<Read> portion(List<Source> files) {
        return progress ->
                withReaders((readers, request) -> write(readers.guess(request, progress), arrived(files), progress));
    }

    private Read withReaders(BiFunction<FileReaders, FileRequest, Read> work) {
        FileRequest request = new FileRequest(arrived(sources), ReadOptions.parse(options), schema, detect)
                .withReference(reference == null ? null : reference.arrived())
                .mappedBy(mapping);
        try (DuckDb duckDb =
                request.format() == FileFormat.PARQUET ? new DuckDb(staging.directory(), PARQUET_MEMORY_BYTES) : null) {
            return work.apply(new FileReaders(() -> Objects.requireNonNull(duckDb)), request);
        }
    }

    private Read write(FileRows from, List<SourceFile> files, Progress progress) {
        try (RowStream rows = from.rowsOf(files)) {
            List<DataFile> written = staging.storage().begin().add(from.schema(), Layout.PLAIN, rows, progress);
            return new Read(from.schema(), written, from.notes(), from.badRows());
        }
    }

    private static List<SourceFile> arrived(List<Source> files) {
        return files.stream().map(Source::arrived).toList();
    }
}
