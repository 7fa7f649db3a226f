package dev.coppice.format.typed;

import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;

/** A type as an Avro or ORC file declares it. */
public sealed interface FileType permits FileScalar, FileType.Struct, FileType.Repeated, FileType.Unsupported {
    /** No table is as deep, but a schema may leave out the columns that are. */
    int MAX_DEPTH = 64;

    /** The type of the vectors that its values are decoded into, before they are converted. */
    Type held();

    /** For messages. */
    String name();

    record Struct(List<FileField> fields) implements FileType {
        @Override
        public StructType held() {
            return new StructType(fields.stream()
                    .map(field ->
                            new StructType.Field(field.name(), field.type().held()))
                    .toList());
        }

        @Override
        public String name() {
            return "a struct";
        }
    }

    record Repeated(FileType element) implements FileType {
        @Override
        public Type held() {
            return new ArrayType(element.held());
        }

        @Override
        public String name() {
            return element instanceof Repeated ? "an array of arrays or of maps" : "an array or a map";
        }
    }

    /** It is refused where it is read. */
    record Unsupported(String name) implements FileType {
        @Override
        public Type held() {
            return ScalarType.BYTES;
        }
    }

    /** Whether a table can hold it, whatever its fields are. */
    default boolean isSupported() {
        return this instanceof Repeated repeated
                ? !(repeated.element instanceof Repeated) && repeated.element.isSupported()
                : !(this instanceof Unsupported);
    }
}
