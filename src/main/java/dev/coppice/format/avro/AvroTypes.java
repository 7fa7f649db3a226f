package dev.coppice.format.avro;

import com.google.common.base.Ascii;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.typed.BadFile;
import dev.coppice.format.typed.FileField;
import dev.coppice.format.typed.FileScalar;
import dev.coppice.format.typed.FileType;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Vector;
import dev.coppice.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.util.SchemaResolver;
import org.jspecify.annotations.Nullable;

/** Gives the parts of one file's schema their types, as BigQuery does, and their decoders. */
final class AvroTypes {
    /** A nullable field is three parts, and a named type counts each time that it is used. */
    private static final int MAX_PARTS = 5 * dev.coppice.metadata.Schema.MAX_COLUMNS;

    private static final int MAX_DESCRIPTION = 16_384;
    private static final String TIME_MICROS = "time-micros";

    private static final Set<ScalarType> SPELLED = EnumSet.of(
            ScalarType.JSON,
            ScalarType.DATE,
            ScalarType.TIME,
            ScalarType.DATETIME,
            ScalarType.TIMESTAMP,
            ScalarType.INTERVAL);
    private static final AvroValue KEY = text(Schema.create(Schema.Type.STRING));

    private final ReadAttempt reading;
    private final ReadOptions.Typed options;
    private final Deque<String> enclosing = new ArrayDeque<>();
    private final Map<String, Schema> records = new HashMap<>();
    private final AvroDefaults defaults = new AvroDefaults(this::definitionOf);
    private final Map<String, AvroValue> enums = new HashMap<>();
    private int parts;

    AvroTypes(ReadAttempt reading) {
        this.reading = reading;
        this.options = reading.options().typed();
    }

    /** How many it has met. */
    int parts() {
        return parts;
    }

    AvroValue of(Schema schema, int depth) {
        if (depth > FileType.MAX_DEPTH) {
            throw BadFile.tooDeep();
        }
        if (++parts > MAX_PARTS) {
            throw BadFile.tooWide();
        }
        return switch (schema.getType()) {
            case NULL -> AvroValue.NULL;
            case BOOLEAN ->
                plain(schema, ScalarType.BOOL, (in, to, row) -> to.setLong(row, in.decoder.readBoolean() ? 1 : 0));
            case INT -> AvroValue.scalar(integer(schema), (in, to, row) -> to.setLong(row, in.decoder.readInt()));
            case LONG -> AvroValue.scalar(integer(schema), (in, to, row) -> to.setLong(row, in.decoder.readLong()));
            case FLOAT -> plain(schema, ScalarType.FLOAT64, (in, to, row) -> to.setDouble(row, in.decoder.readFloat()));
            case DOUBLE ->
                plain(schema, ScalarType.FLOAT64, (in, to, row) -> to.setDouble(row, in.decoder.readDouble()));
            case STRING -> text(schema);
            case BYTES -> AvroValue.scalar(binary(schema), (in, to, row) -> in.copy(in.decoder.readLong(), to, row));
            case FIXED -> fixed(schema);
            case ENUM -> enums.computeIfAbsent(schema.getFullName(), name -> symbols(schema));
            case ARRAY -> AvroValue.array(of(schema.getElementType(), depth + 1));
            case MAP -> map(of(schema.getValueType(), depth + 1));
            case UNION -> union(schema, depth);
            case RECORD -> record(definitionOf(schema), depth + 1);
        };
    }

    private static AvroValue plain(Schema schema, ScalarType type, AvroValue.Reader reader) {
        return AvroValue.scalar(new FileScalar.Plain(schema.getType().getName(), type), reader);
    }

    private FileType integer(Schema schema) {
        LogicalType logical = schema.getLogicalType();
        String name = logical == null ? schema.getType().getName() : logical.getName();
        // Avro has this only for a long, but BigQuery's documents give it to an int.
        if (TIME_MICROS.equals(schema.getProp(LogicalType.LOGICAL_TYPE_PROP))) {
            return time(TIME_MICROS, ScalarType.TIME, TimeUnit.MICROSECONDS);
        }
        return switch (name) {
            case "date" -> time(name, ScalarType.DATE, TimeUnit.DAYS);
            case "time-millis" -> time(name, ScalarType.TIME, TimeUnit.MILLISECONDS);
            case "timestamp-millis" -> time(name, ScalarType.TIMESTAMP, TimeUnit.MILLISECONDS);
            case "timestamp-micros" -> time(name, ScalarType.TIMESTAMP, TimeUnit.MICROSECONDS);
            case "local-timestamp-millis" -> time(name, ScalarType.DATETIME, TimeUnit.MILLISECONDS);
            case "local-timestamp-micros" -> time(name, ScalarType.DATETIME, TimeUnit.MICROSECONDS);
            // BigQuery does not know these, so only a schema makes times of them.
            case "timestamp-nanos", "local-timestamp-nanos" ->
                new FileScalar.Time(name, ScalarType.TIMESTAMP, TimeUnit.NANOSECONDS, ScalarType.INT64);
            default -> new FileScalar.Plain(name, ScalarType.INT64);
        };
    }

    private FileType time(String name, ScalarType meaning, TimeUnit unit) {
        return new FileScalar.Time(name, meaning, unit, options.logicalTypes() ? meaning : ScalarType.INT64);
    }

    private static AvroValue text(Schema schema) {
        ScalarType meaning = Stream.of(AvroSchemas.SQL_TYPE, LogicalType.LOGICAL_TYPE_PROP)
                .flatMap(property -> Stream.ofNullable(schema.getProp(property)))
                .flatMap(name -> ScalarType.named(name).stream())
                .filter(SPELLED::contains)
                .findFirst()
                .orElse(ScalarType.STRING);
        return AvroValue.scalar(
                new FileScalar.Text("string", meaning), (in, to, row) -> in.copy(in.decoder.readLong(), to, row));
    }

    private FileType binary(Schema schema) {
        if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
            return new FileScalar.Plain(schema.getType().getName(), ScalarType.BYTES);
        }
        return FileScalar.Decimal.of(
                decimal.getPrecision(),
                decimal.getScale(),
                ScalarType.BYTES,
                options.decimalTypesOr(ScalarType.NUMERIC));
    }

    private AvroValue fixed(Schema schema) {
        int size = schema.getFixedSize();
        return size == 0 ? AvroValue.NULL : AvroValue.scalar(binary(schema), (in, to, row) -> in.copy(size, to, row));
    }

    private static AvroValue symbols(Schema schema) {
        byte[][] symbols =
                schema.getEnumSymbols().stream().map(Vector.Binaries::bytesOf).toArray(byte[][]::new);
        return AvroValue.scalar(new FileScalar.Text("enum", ScalarType.STRING), (in, to, row) -> {
            byte[] symbol = symbols[in.choice(symbols.length)];
            in.weigh(symbol.length);
            to.setBytes(row, symbol, 0, symbol.length);
        });
    }

    private static AvroValue map(AvroValue value) {
        List<FileField> fields =
                Stream.concat(field("key", KEY), field("value", value)).toList();
        return AvroValue.array(AvroValue.record(List.of(KEY, value), fields));
    }

    private static Stream<FileField> field(String name, AvroValue value) {
        return Stream.ofNullable(value.type()).map(type -> new FileField(name, type, !value.nullable(), "", null));
    }

    private AvroValue union(Schema schema, int depth) {
        List<AvroValue> branches = new ArrayList<>();
        List<FileField> fields = new ArrayList<>();
        for (Schema branch : schema.getTypes()) {
            AvroValue value = of(branch, depth);
            branches.add(value);
            if (value.type() != null) {
                fields.add(new FileField(definitionOf(branch).getName() + "_value", value.type()));
            }
        }
        return AvroValue.union(branches, fields);
    }

    /** The parser knows a record only once its last field has ended, so within it there is only its name. */
    private Schema definitionOf(Schema schema) {
        if (!SchemaResolver.isUnresolvedSchema(schema)) {
            return schema;
        }
        Schema defined = records.get(SchemaResolver.getUnresolvedSchemaName(schema));
        if (defined == null) {
            throw BadFile.damaged("its schema uses a type that it has not defined");
        }
        return defined;
    }

    /** As in BigQuery, a recursive field keeps only its first level. */
    private AvroValue record(Schema schema, int depth) {
        String name = schema.getFullName();
        records.put(name, schema);
        boolean hasRecurred = Set.copyOf(enclosing).size() < enclosing.size();
        if (hasRecurred && enclosing.contains(name)) {
            reading.note("The Avro record " + ReadAttempt.quote(name)
                    + " holds itself. Only the first level of that nesting is kept, and deeper values are left out.");
            AvroSkipper skipper = new AvroSkipper(this::definitionOf);
            return new AvroValue(null, true, 0, (in, to, row) -> skipper.skip(schema, in, 0));
        }
        enclosing.push(name);
        List<AvroValue> members = new ArrayList<>();
        List<FileField> fields = new ArrayList<>();
        for (Schema.Field field : schema.getFields()) {
            AvroValue value = of(field.schema(), depth);
            members.add(value);
            if (value.type() != null) {
                fields.add(new FileField(
                        Objects.requireNonNullElse(field.getProp(AvroSchemas.DISPLAY_NAME), field.name()),
                        value.type(),
                        !value.nullable(),
                        description(field),
                        defaults(field, value.type(), value.reader())));
            }
        }
        enclosing.pop();
        return AvroValue.record(members, fields);
    }

    /** The field's own doc, or that of its record or enum. */
    private String description(Schema.Field field) {
        List<Schema> types = field.schema().isUnion() ? field.schema().getTypes() : List.of(field.schema());
        String doc = Stream.concat(
                        Stream.of(field.doc()),
                        types.stream().map(this::definitionOf).map(Schema::getDoc))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        return Ascii.truncate(doc, MAX_DESCRIPTION, "...");
    }

    /** The default is encoded as a file would have it, so that it is decoded in the same way. */
    private FileField.@Nullable Defaults defaults(Schema.Field field, FileType type, AvroValue.Reader reader) {
        if (!AvroDefaults.isStated(field)) {
            return null;
        }
        return (size, absent) -> {
            byte[] bytes = defaults.encoded(field);
            VectorBuilder values = new VectorBuilder(type.held(), size);
            long weight = 0;
            for (int row = absent.nextClearBit(0); row < size; row = absent.nextClearBit(row + 1)) {
                AvroInput in = new AvroInput(bytes, () -> {});
                // Together they must weigh no more than one row may.
                in.weigh(weight);
                reader.read(in, values, row);
                weight = in.endRow();
            }
            return values.build(size);
        };
    }
}
