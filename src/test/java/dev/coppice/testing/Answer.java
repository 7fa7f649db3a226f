package dev.coppice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Figures;
import dev.coppice.history.JobRecord;
import dev.coppice.history.Report;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.FloatText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.type.Values;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A finished job, with all its rows. */
public record Answer(JobRecord job, Outcome outcome, Schema schema, List<List<Object>> rows) {

    public Report report() {
        return job.report();
    }

    public Figures figures() {
        return job.report().figures();
    }

    /** The only value of the only row. */
    public Object value() {
        assertThat(rows).hasSize(1);
        assertThat(rows.get(0)).hasSize(1);
        return rows.get(0).get(0);
    }

    /** The rows as SQL test files write them. */
    public List<String> lines() {
        return rows.stream().map(row -> line(schema.types(), row)).toList();
    }

    public static String line(List<Type> types, List<Object> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> text(types.get(i), row.get(i)))
                .collect(Collectors.joining(" | "));
    }

    private static String text(Type type, Object value) {
        if (value == null) {
            return "NULL";
        }
        if (type instanceof ArrayType array) {
            return Values.parts(value).stream()
                    .map(element -> text(array.element(), element))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        if (type instanceof StructType struct) {
            List<Object> fields = Values.parts(value);
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> text(struct.typeAt(i), fields.get(i)))
                    .collect(Collectors.joining(", ", "(", ")"));
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return FloatText.shortest(number);
        }
        String text = type == ScalarType.BYTES ? SqlLiterals.of(type, value) : ValueText.format(type, value);
        return text.isEmpty() ? "''" : text.replace("\n", "\\n");
    }
}
