package dev.coppice.format.parquet;

import dev.coppice.common.Names;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.type.StructType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;

/** What the fields of a Parquet file are called in a table. */
final class ParquetNames {
    private ParquetNames() {}

    static String of(Type field) {
        return Names.isColumn(field.getName()) ? field.getName() : ColumnNames.clean(field.getName());
    }

    /**
     * A distinct name for each field. Where two would get the same, it goes to one that is spelled as the table spells
     * it, or else needs no cleaning, so that their order in a file does not matter.
     */
    static List<String> of(GroupType group, StructType known) {
        Set<String> spelled =
                known.fields().stream().map(StructType.Field::name).collect(Collectors.toSet());
        String[] names = new String[group.getFieldCount()];
        Set<String> taken = new HashSet<>();
        ColumnNames distinct = new ColumnNames();
        for (Predicate<String> rank : List.<Predicate<String>>of(spelled::contains, Names::isColumn)) {
            for (int i = 0; i < names.length; i++) {
                String name = group.getFieldName(i);
                if (rank.test(name) && taken.add(Names.fold(name))) {
                    names[i] = distinct.claim(name);
                }
            }
        }
        Arrays.setAll(names, i -> names[i] == null ? distinct.claim(of(group.getType(i))) : names[i]);
        return List.of(names);
    }
}
