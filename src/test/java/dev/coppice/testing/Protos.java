package dev.coppice.testing;

import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import java.util.Locale;
import java.util.stream.Stream;

/** A message type, and rows of it that protobuf's own library encodes from its text format. */
public record Protos(Descriptor type) {
    /**
     * @param fields such as "repeated int64 n", numbered from 1. More of its FieldDescriptorProto may follow the name.
     */
    public static String fields(String... fields) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < fields.length; i++) {
            boolean repeated = fields[i].startsWith("repeated ");
            String[] words = (fields[i].replaceFirst("^repeated ", "") + " ").split(" ", 3);
            text.append("field { number: %d name: '%s' label: %s %s %s } "
                    .formatted(
                            i + 1,
                            words[1],
                            repeated ? "LABEL_REPEATED" : "LABEL_OPTIONAL",
                            words[0].matches("[a-z0-9]+")
                                    ? "type: TYPE_" + words[0].toUpperCase(Locale.ROOT)
                                    : "type_name: '" + words[0] + "'",
                            words[2]));
        }
        return text.toString();
    }

    public static String nested(String name, String... fields) {
        return "nested_type { name: '" + name + "' " + fields(fields) + "} ";
    }

    public static Protos of(String... fields) {
        return parse(fields(fields));
    }

    /** From the text of a DescriptorProto, without its name. */
    public static Protos parse(String descriptor) {
        FileDescriptor[] imports = {
            WrappersProto.getDescriptor(), TimestampProto.getDescriptor(), DurationProto.getDescriptor()
        };
        try {
            FileDescriptorProto file = FileDescriptorProto.newBuilder()
                    .addAllDependency(
                            Stream.of(imports).map(FileDescriptor::getName).toList())
                    .addMessageType(TextFormat.parse("name: 'Row' " + descriptor, DescriptorProto.class))
                    .build();
            return new Protos(
                    FileDescriptor.buildFrom(file, imports).getMessageTypes().get(0));
        } catch (TextFormat.ParseException | DescriptorValidationException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public ProtoSchema schema() {
        return ProtoSchema.newBuilder().setProtoDescriptor(type.toProto()).build();
    }

    public ByteString row(String text) {
        DynamicMessage.Builder row = DynamicMessage.newBuilder(type);
        try {
            TextFormat.merge(text, row);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(e);
        }
        return row.build().toByteString();
    }

    public ProtoRows rows(String... texts) {
        return ProtoRows.newBuilder()
                .addAllSerializedRows(Stream.of(texts).map(this::row).toList())
                .build();
    }
}
