package dev.coppice.format.read;

import dev.coppice.bucket.SourceFile;
import dev.coppice.format.option.FileFormat;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names the files to read, at least one, with the options and the schema to read them by.
 *
 * @param schema the columns that they have; or, to detect them, the types that columns of these names must get
 * @param mapping what becomes of the detected columns
 * @param tableFiles those and the other files of their table, which a query may have no need to read
 * @param reference the one file to take the schema from, which need not be among them
 */
public record FileRequest(
        List<SourceFile> files,
        ReadOptions options,
        Schema schema,
        boolean detect,
        ColumnMapping mapping,
        List<SourceFile> tableFiles,
        @Nullable SourceFile reference) {

    public FileRequest(List<SourceFile> files, ReadOptions options, Schema schema, boolean detect) {
        this(files, options, schema, detect, ColumnMapping.NONE, files, null);
    }

    public FileRequest {
        files = filled(files);
    }

    /** Writers leave empty files, such as _SUCCESS, among their parts. */
    private static List<SourceFile> filled(List<SourceFile> files) {
        List<SourceFile> filled = files.stream().filter(file -> file.size() > 0).toList();
        return filled.isEmpty() ? files : filled;
    }

    public FileFormat format() {
        FileFormat stated = options.format();
        return stated == null ? FileFormat.ofFileName(files.get(0).name()) : stated;
    }

    /** Those that give the schema. The first leads, and is the reference, or else the table's last by name. */
    public List<SourceFile> schemaFiles() {
        if (reference != null) {
            return List.of(reference);
        }
        return filled(tableFiles).stream()
                .sorted(Comparator.comparing(SourceFile::name).reversed())
                .toList();
    }

    public long size() {
        return files.stream().mapToLong(SourceFile::size).sum();
    }

    public FileRequest mappedBy(ColumnMapping chosen) {
        return chosen.isNone()
                ? this
                : new FileRequest(files, options, chosen.stated(), true, chosen, tableFiles, reference);
    }

    public FileRequest withReference(@Nullable SourceFile file) {
        return new FileRequest(files, options, schema, detect, mapping, tableFiles, file);
    }

    public FileRequest narrowedTo(List<SourceFile> some) {
        return new FileRequest(some, options, schema, detect, mapping, tableFiles, reference);
    }

    public FileRequest without(List<Column> columns) {
        List<Column> rest = schema.columns().stream()
                .filter(column -> !columns.contains(column))
                .toList();
        return new FileRequest(files, options, Schema.of(rest), detect, mapping, tableFiles, reference);
    }
}
