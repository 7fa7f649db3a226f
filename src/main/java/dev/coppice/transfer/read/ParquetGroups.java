package dev.coppice.transfer.read;

import dev.coppice.model.Column;
import dev.coppice.model.FileGroup;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Schema;
import dev.coppice.transfer.SourceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.schema.Type;

/** Users' Parquet files as an engine can read them in place, where the needed columns want no reshaping. */
public final class ParquetGroups {
    private static final Column UNUSED = Column.of(0, "", ScalarType.BOOL);

    private ParquetGroups() {}

    /** Empty unless every file has every needed column as a plain value of its type. */
    public static Optional<List<FileGroup>> of(List<SourceFile> files, List<Column> needed, ReadOptions options) {
        Schema wanted = new Schema(needed, 0);
        Map<List<Column>, List<Path>> groups = new LinkedHashMap<>();
        for (SourceFile file : files) {
            List<Column> columns = ParquetFooter.schemaOf(file).getFields().stream()
                    .map(field -> wanted.column(field.getName())
                            .filter(column -> isPlain(field, column, options))
                            .orElse(UNUSED))
                    .toList();
            if (!columns.containsAll(needed)) {
                return Optional.empty();
            }
            groups.computeIfAbsent(columns, key -> new ArrayList<>()).add(file.path());
        }
        return Optional.of(groups.entrySet().stream()
                .map(group -> new FileGroup(group.getValue(), group.getKey(), Path.of("")))
                .toList());
    }

    private static boolean isPlain(Type field, Column column, ReadOptions options) {
        return field.isPrimitive()
                && !field.isRepetition(Type.Repetition.REPEATED)
                && !ParquetScalars.describe(field.asPrimitiveType()).matches("JSON|UUID|ENUM|UNKNOWN")
                && ParquetScalars.typeOf(field.asPrimitiveType(), options.parquet())
                        .equals(Optional.of(column.type()));
    }
}
