package dev.coppice.format.proto;

import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WireFormat;
import com.google.protobuf.WrappersProto;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.format.append.WriterFields;
import dev.coppice.format.read.BadRow;
import dev.coppice.metadata.Schema;
import java.io.IOException;
import java.util.stream.Stream;

/** Reads rows in protocol buffers, by one writer's schema, as the columns of one table's. */
public final class ProtoDecoder {
    /** A writer's descriptor must hold every other type that it uses. */
    private static final FileDescriptor[] WELL_KNOWN = {
        asProto2(WrappersProto.getDescriptor()), TimestampProto.getDescriptor(), DurationProto.getDescriptor()
    };

    private static final int ROW_TAG =
            ProtoRows.SERIALIZED_ROWS_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

    private final WriterFields fields;
    private final ProtoMessage message;

    /**
     * Throws if the schemas do not match.
     *
     * @param writerSchema a {@code DescriptorProto}
     */
    public ProtoDecoder(byte[] writerSchema, Schema table) {
        Descriptor descriptor = resolve(writerSchema);
        this.fields = ProtoMessage.match("", descriptor, table.columns());
        this.message = ProtoMessage.of("", descriptor, fields);
    }

    /** In which a zero can be encoded, as the default of a wrapper's value must be. */
    private static FileDescriptor asProto2(FileDescriptor file) {
        try {
            return FileDescriptor.buildFrom(
                    file.toProto().toBuilder().clearSyntax().build(), new FileDescriptor[0]);
        } catch (DescriptorValidationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** As in BigQuery it is read as proto2, so a proto3 field with no presence is NULL unless it states a default. */
    private static Descriptor resolve(byte[] writerSchema) {
        try {
            DescriptorProto writer = DescriptorProto.parseFrom(writerSchema);
            FileDescriptorProto file = FileDescriptorProto.newBuilder()
                    .addAllDependency(
                            Stream.of(WELL_KNOWN).map(FileDescriptor::getName).toList())
                    .addMessageType(
                            writer.getName().isEmpty()
                                    ? writer.toBuilder().setName("root").build()
                                    : writer)
                    .build();
            return FileDescriptor.buildFrom(file, WELL_KNOWN).getMessageTypes().get(0);
        } catch (InvalidProtocolBufferException | DescriptorValidationException | RuntimeException e) {
            throw CoppiceException.invalid("Invalid proto schema: " + e.getMessage()
                    + " The descriptor must have no package, and hold every type that it uses.");
        }
    }

    /** @param rows a {@code ProtoRows} */
    public DecodedRows decode(byte[] rows, Allowance allowance) {
        CodedInputStream list = CodedInputStream.newInstance(rows);
        return DecodedRows.read(fields, count(rows), allowance, (vectors, row) -> {
            try {
                int start = skipRow(list);
                message.read(
                        new ProtoInput(rows, start, list.getTotalBytesRead(), allowance),
                        vectors,
                        row,
                        ProtoMessage.END);
            } catch (IOException e) {
                throw new BadRow(0, "The row is not a valid protocol buffer: " + e.getMessage());
            }
        });
    }

    private static int count(byte[] rows) {
        try {
            int count = 0;
            for (CodedInputStream list = CodedInputStream.newInstance(rows); !list.isAtEnd(); skipRow(list)) {
                count++;
            }
            return count;
        } catch (IOException e) {
            throw CoppiceException.invalid("The rows are not a ProtoRows: " + e.getMessage());
        }
    }

    /** Returns where its bytes began. */
    private static int skipRow(CodedInputStream list) throws IOException {
        if (list.readTag() != ROW_TAG) {
            throw new IOException("It has another field than serialized_rows.");
        }
        int length = list.readRawVarint32();
        list.skipRawBytes(length);
        return list.getTotalBytesRead() - length;
    }
}
