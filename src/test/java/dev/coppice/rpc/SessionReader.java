package dev.coppice.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.github.luben.zstd.Zstd;
import com.google.api.gax.rpc.ApiException;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import dev.coppice.testing.StorageClients;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads sessions with Google's client, and decodes their rows with Apache's libraries. */
final class SessionReader implements AutoCloseable {
    final StorageClients clients;
    final BigQueryReadClient client;

    SessionReader(StorageClients clients) {
        this.clients = clients;
        this.client = clients.read();
    }

    /** Of a table of {@code my-project}, in Arrow. */
    static ReadSession.Builder of(String table) {
        return ReadSession.newBuilder()
                .setTable("projects/my-project/datasets/" + table.replace(".", "/tables/"))
                .setDataFormat(DataFormat.ARROW);
    }

    static ReadSession.Builder of(String table, String restriction, String... fields) {
        ReadSession.Builder session = of(table);
        session.getReadOptionsBuilder().setRowRestriction(restriction).addAllSelectedFields(List.of(fields));
        return session;
    }

    static void assertFails(Status.Code code, String text, Runnable call) {
        Throwable failure = catchThrowable(call::run);
        assertThat(failure).isInstanceOf(ApiException.class).hasMessageContaining(text);
        assertThat(Status.fromThrowable(failure).getCode()).isEqualTo(code);
    }

    ReadSession open(ReadSession.Builder asked) {
        return open(asked, 0);
    }

    ReadSession open(ReadSession.Builder asked, int streams) {
        return client.createReadSession(CreateReadSessionRequest.newBuilder()
                .setParent("projects/my-project")
                .setReadSession(asked)
                .setPreferredMinStreamCount(streams)
                .build());
    }

    List<ReadRowsResponse> messages(ReadStream stream, long offset) {
        return ImmutableList.copyOf(client.readRowsCallable()
                .call(ReadRowsRequest.newBuilder()
                        .setReadStream(stream.getName())
                        .setOffset(offset)
                        .build()));
    }

    List<List<Object>> rows(ReadSession.Builder asked) {
        return rows(open(asked));
    }

    List<List<Object>> rows(ReadSession session) {
        return session.getStreamsList().stream()
                .flatMap(stream -> rows(session, stream, 0).stream())
                .toList();
    }

    List<List<Object>> rows(ReadSession session, ReadStream stream, long offset) {
        List<List<Object>> rows = new ArrayList<>();
        try {
            for (ReadRowsResponse message : messages(stream, offset)) {
                int before = rows.size();
                if (session.hasAvroSchema()) {
                    decodeAvro(session, plain(message, message.getAvroRows().getSerializedBinaryRows()), rows::add);
                } else {
                    decodeArrow(
                            session,
                            plain(message, message.getArrowRecordBatch().getSerializedRecordBatch()),
                            rows::add);
                }
                assertThat(message.getRowCount()).isEqualTo(rows.size() - before);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    /** The first column's values. */
    static List<Long> ids(List<List<Object>> rows) {
        return rows.stream().map(row -> (Long) row.get(0)).toList();
    }

    private static byte[] plain(ReadRowsResponse message, ByteString rows) {
        int size = (int) message.getUncompressedByteSize();
        return size > 0
                ? LZ4Factory.safeInstance().safeDecompressor().decompress(rows.toByteArray(), size)
                : rows.toByteArray();
    }

    private static void decodeAvro(ReadSession session, byte[] bytes, Consumer<List<Object>> rows) throws IOException {
        org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser()
                .parse(session.getAvroSchema().getSchema());
        GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(schema);
        for (BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null); !in.isEnd(); ) {
            rows.accept(IntStream.range(0, schema.getFields().size())
                    .mapToObj(reader.read(null, in)::get)
                    .toList());
        }
    }

    static Schema arrowSchema(ReadSession session) {
        try {
            return MessageSerializer.deserializeSchema(
                    channel(session.getArrowSchema().getSerializedSchema().toByteArray()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ReadChannel channel(byte[] bytes) {
        return new ReadChannel(Channels.newChannel(new ByteArrayInputStream(bytes)));
    }

    private static void decodeArrow(ReadSession session, byte[] bytes, Consumer<List<Object>> rows) throws IOException {
        try (BufferAllocator memory = new RootAllocator();
                VectorSchemaRoot root = VectorSchemaRoot.create(arrowSchema(session), memory);
                ArrowRecordBatch batch = MessageSerializer.deserializeRecordBatch(channel(bytes), memory)) {
            new VectorLoader(root, new Codecs()).load(batch);
            for (int i = 0; i < root.getRowCount(); i++) {
                int row = i;
                rows.accept(root.getFieldVectors().stream()
                        .map(vector -> vector.getObject(row))
                        .toList());
            }
        }
    }

    private static final class Codecs implements CompressionCodec.Factory {
        @Override
        public CompressionCodec createCodec(CodecType type) {
            return type == CodecType.NO_COMPRESSION ? NoCompressionCodec.INSTANCE : new Decompressor(type);
        }

        @Override
        public CompressionCodec createCodec(CodecType type, int level) {
            return createCodec(type);
        }
    }

    private static final class Decompressor extends AbstractCompressionCodec {
        private final CodecType type;

        Decompressor(CodecType type) {
            this.type = type;
        }

        @Override
        protected ArrowBuf doDecompress(BufferAllocator memory, ArrowBuf buffer) {
            int size = (int) readUncompressedLength(buffer);
            byte[] packed = new byte[(int) buffer.writerIndex() - Long.BYTES];
            buffer.getBytes(Long.BYTES, packed);
            try {
                byte[] plain = type == CodecType.ZSTD
                        ? Zstd.decompress(packed, size)
                        : new LZ4FrameInputStream(new ByteArrayInputStream(packed)).readAllBytes();
                assertThat(plain).hasSize(size);
                ArrowBuf result = memory.buffer(size);
                result.writeBytes(plain);
                return result;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        protected ArrowBuf doCompress(BufferAllocator memory, ArrowBuf buffer) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CodecType getCodecType() {
            return type;
        }
    }

    @Override
    public void close() {
        client.close();
        clients.close();
    }
}
