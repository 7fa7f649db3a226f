package dev.coppice.format.parquet;

import dev.coppice.format.typed.FieldNames;
import dev.coppice.type.StructType;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;

/** The {@link FieldNames} of a Parquet file. */
final class ParquetNames {
    private ParquetNames() {}

    static String of(Type field) {
        return FieldNames.of(field.getName());
    }

    static List<String> of(GroupType group, StructType known) {
        return FieldNames.of(group.getFields().stream().map(Type::getName).toList(), known);
    }
}
