package dev.coppice.format.orc;

import com.google.common.math.LongMath;
import dev.coppice.format.typed.BadFile;
import dev.coppice.format.typed.FileField;
import dev.coppice.format.typed.FileScalar;
import dev.coppice.format.typed.FileType;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;

/** The type that BigQuery gives an ORC column, and how its values get from the library's vectors into ours. */
record OrcValue(FileType type, Copier copier) {
    /** Sets a row to a value that is not NULL. */
    interface Copier {
        void copy(ColumnVector from, int index, VectorBuilder to, int row);
    }

    /** A part of a struct, a union or a map's entry. */
    record Member(int place, FileField field, OrcValue value) {}

    /** Empty if it can hold nothing, as a struct with no fields. */
    static Optional<OrcValue> of(TypeDescription type, List<ScalarType> decimalTypes, int depth) {
        if (depth > FileType.MAX_DEPTH) {
            throw BadFile.tooDeep();
        }
        return switch (type.getCategory()) {
            case STRUCT -> struct(members(type, type.getFieldNames()::get, decimalTypes, depth));
            case UNION -> union(members(type, place -> "field_" + place, decimalTypes, depth), type);
            case MAP -> map(members(type, List.of("key", "value")::get, decimalTypes, depth));
            case LIST -> of(type.getChildren().get(0), decimalTypes, depth + 1).map(OrcValue::list);
            default -> Optional.of(scalar(type, decimalTypes));
        };
    }

    static List<Member> members(
            TypeDescription type, IntFunction<String> names, List<ScalarType> decimalTypes, int depth) {
        List<TypeDescription> children = type.getChildren();
        return IntStream.range(0, children.size())
                .mapToObj(place -> of(children.get(place), decimalTypes, depth + 1)
                        .map(value -> new Member(place, new FileField(names.apply(place), value.type), value)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Leaves the row NULL if the value is. */
    void copy(ColumnVector from, int index, VectorBuilder to, int row) {
        if (!isNull(from, index)) {
            copier.copy(from, from.isRepeating ? 0 : index, to, row);
        }
    }

    private static boolean isNull(ColumnVector vector, int index) {
        return !vector.noNulls && vector.isNull[vector.isRepeating ? 0 : index];
    }

    private static OrcValue scalar(TypeDescription type, List<ScalarType> decimalTypes) {
        String name = type.toString();
        Copier longs = (from, i, to, row) -> to.setLong(row, ((LongColumnVector) from).vector[i]);
        return switch (type.getCategory()) {
            case BOOLEAN -> new OrcValue(new FileScalar.Plain(name, ScalarType.BOOL), longs);
            case BYTE, SHORT, INT, LONG -> new OrcValue(new FileScalar.Plain(name, ScalarType.INT64), longs);
            case FLOAT, DOUBLE ->
                new OrcValue(
                        new FileScalar.Plain(name, ScalarType.FLOAT64),
                        (from, i, to, row) -> to.setDouble(row, ((DoubleColumnVector) from).vector[i]));
            case STRING, VARCHAR, CHAR -> new OrcValue(new FileScalar.Text(name, ScalarType.STRING), OrcValue::bytes);
            case BINARY -> new OrcValue(new FileScalar.Plain(name, ScalarType.BYTES), OrcValue::bytes);
            case DATE ->
                new OrcValue(new FileScalar.Time(name, ScalarType.DATE, TimeUnit.DAYS, ScalarType.DATE), longs);
            case TIMESTAMP, TIMESTAMP_INSTANT ->
                new OrcValue(
                        new FileScalar.Time(name, ScalarType.TIMESTAMP, TimeUnit.MICROSECONDS, ScalarType.TIMESTAMP),
                        OrcValue::micros);
            case DECIMAL -> decimal(type, decimalTypes, longs);
            default -> new OrcValue(new FileType.Unsupported(name), OrcValue::bytes);
        };
    }

    private static void bytes(ColumnVector from, int i, VectorBuilder to, int row) {
        BytesColumnVector values = (BytesColumnVector) from;
        to.setBytes(row, values.vector[i], values.start[i], values.length[i]);
    }

    private static void micros(ColumnVector from, int i, VectorBuilder to, int row) {
        TimestampColumnVector values = (TimestampColumnVector) from;
        // The milliseconds are in both. Before 1970, Arrow writes negative nanoseconds.
        long whole = TimeUnit.MILLISECONDS.toMicros(values.time[i] - values.nanos[i] / 1_000_000);
        to.setLong(row, LongMath.saturatedAdd(whole, Math.floorDiv(values.nanos[i], 1000)));
    }

    private static OrcValue decimal(TypeDescription type, List<ScalarType> targets, Copier longs) {
        int scale = type.getScale();
        if (type.getPrecision() <= TypeDescription.MAX_DECIMAL64_PRECISION) {
            return new OrcValue(FileScalar.Decimal.of(type.getPrecision(), scale, ScalarType.INT64, targets), longs);
        }
        return new OrcValue(
                FileScalar.Decimal.of(type.getPrecision(), scale, ScalarType.BYTES, targets), (from, i, to, row) -> {
                    HiveDecimal value = ((DecimalColumnVector) from).vector[i].getHiveDecimal();
                    if (value.scale() > scale) {
                        throw BadFile.damaged("a decimal has more digits after the point than its type");
                    }
                    byte[] unscaled = value.bigIntegerBytesScaled(scale);
                    to.setBytes(row, unscaled, 0, unscaled.length);
                });
    }

    private static FileType.Struct structOf(List<Member> members) {
        return new FileType.Struct(members.stream().map(Member::field).toList());
    }

    private static Optional<OrcValue> struct(List<Member> members) {
        Copier copier = (from, i, to, row) -> {
            VectorBuilder[] fields = to.setStruct(row);
            for (int field = 0; field < fields.length; field++) {
                Member member = members.get(field);
                member.value.copy(((StructColumnVector) from).fields[member.place], i, fields[field], row);
            }
        };
        return members.isEmpty() ? Optional.empty() : Optional.of(new OrcValue(structOf(members), copier));
    }

    private static Optional<OrcValue> union(List<Member> members, TypeDescription type) {
        boolean single = type.getChildren().size() == 1;
        Copier copier = (from, i, to, row) -> {
            UnionColumnVector union = (UnionColumnVector) from;
            for (int field = 0; field < members.size(); field++) {
                Member member = members.get(field);
                if (member.place == union.tags[i]) {
                    member.value.copy(union.fields[member.place], i, single ? to : to.setStruct(row)[field], row);
                }
            }
        };
        return members.stream()
                .findFirst()
                .map(first -> new OrcValue(single ? first.value.type : structOf(members), copier));
    }

    private static Optional<OrcValue> map(List<Member> members) {
        Copier copier = (from, i, to, row) -> {
            MapColumnVector map = (MapColumnVector) from;
            VectorBuilder entries = to.setArray(row);
            for (int entry = (int) map.offsets[i]; entry < map.offsets[i] + map.lengths[i]; entry++) {
                int element = to.addElement(row);
                VectorBuilder[] fields = entries.setStruct(element);
                for (int field = 0; field < fields.length; field++) {
                    Member member = members.get(field);
                    member.value.copy(member.place == 0 ? map.keys : map.values, entry, fields[field], element);
                }
            }
        };
        return members.isEmpty()
                ? Optional.empty()
                : Optional.of(new OrcValue(new FileType.Repeated(structOf(members)), copier));
    }

    /** As in BigQuery, NULL elements are left out. */
    private OrcValue list() {
        return new OrcValue(new FileType.Repeated(type), (from, i, to, row) -> {
            ListColumnVector list = (ListColumnVector) from;
            VectorBuilder elements = to.setArray(row);
            for (int item = (int) list.offsets[i]; item < list.offsets[i] + list.lengths[i]; item++) {
                if (!isNull(list.child, item)) {
                    copy(list.child, item, elements, to.addElement(row));
                }
            }
        });
    }
}
