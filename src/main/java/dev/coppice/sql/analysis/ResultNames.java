package dev.coppice.sql.analysis;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ArrayType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Names the columns of a result as BigQuery does. */
public final class ResultNames {
    private ResultNames() {}

    /**
     * The schema of a query's result. Unnamed columns become {@code f0_}, {@code f1_} and so on, unnamed fields become
     * {@code _field_1} by their place, and a name that is taken gets {@code _1}, {@code _2} and so on.
     */
    public static Schema schema(List<PlanColumn> columns) {
        List<String> names = distinct(columnNames(columns));
        return Schema.of(IntStream.range(0, columns.size())
                .mapToObj(i ->
                        Column.of(0, names.get(i), withFieldNames(columns.get(i).type())))
                .toList());
    }

    /** The same for a result that becomes a table, where a name may not come twice. */
    public static Schema tableSchema(List<PlanColumn> columns) {
        Set<String> seen = new HashSet<>();
        List<String> duplicates = columnNames(columns).stream()
                .filter(name -> !seen.add(Names.fold(name)))
                .toList();
        if (!duplicates.isEmpty()) {
            throw CoppiceException.invalidQuery("Duplicate column names in the result are not supported. "
                    + "Found duplicate(s): " + String.join(", ", new LinkedHashSet<>(duplicates)));
        }
        return schema(columns);
    }

    private static List<String> columnNames(List<PlanColumn> columns) {
        List<String> names = new ArrayList<>();
        int unnamed = 0;
        for (PlanColumn column : columns) {
            names.add(column.name().isEmpty() ? "f" + unnamed++ + "_" : column.name());
        }
        return names;
    }

    private static List<String> distinct(List<String> names) {
        Set<String> taken = new HashSet<>();
        Map<String, Integer> repeats = new HashMap<>();
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            String candidate = name;
            while (!taken.add(Names.fold(candidate))) {
                candidate = name + "_" + repeats.merge(Names.fold(name), 1, Integer::sum);
            }
            distinct.add(candidate);
        }
        return distinct;
    }

    private static Type withFieldNames(Type type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(withFieldNames(array.element()));
        }
        if (!(type instanceof StructType struct)) {
            return type;
        }
        List<StructType.Field> fields = struct.fields();
        List<String> names = distinct(IntStream.range(0, fields.size())
                .mapToObj(i -> fields.get(i).name().isEmpty()
                        ? "_field_" + (i + 1)
                        : fields.get(i).name())
                .toList());
        return new StructType(IntStream.range(0, fields.size())
                .mapToObj(i -> new StructType.Field(names.get(i), withFieldNames(struct.typeAt(i))))
                .toList());
    }
}
