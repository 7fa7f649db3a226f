package dev.coppice.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.common.collect.Iterators;
import com.google.protobuf.Int64Value;
import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.common.Names;
import dev.coppice.execution.QueryRequest;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.Protos;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every role against every gRPC method, by the rules in {@code access/grpc.txt}. */
class StorageRolesTest {
    private static final String PASSWORD = "a long password";
    private static final String TABLE = "projects/my-project/datasets/d/tables/people";

    private static final List<Member> MEMBERS = new ArrayList<>();
    private static TestServer server;
    private static StorageClients admin;

    /** Has the role on the project, and may run jobs there. With no role, has nothing. */
    private record Member(Role role, StorageClients clients) {
        boolean has(String permission) {
            Permission needed = Permission.valueOf(permission);
            return role != null && (role.has(needed) || Role.JOB_USER.has(needed));
        }
    }

    /** Each throws the status that its call fails with. */
    private static Map<String, Consumer<Channel>> examples() {
        Map<String, Consumer<Channel>> calls = new TreeMap<>();
        calls.put("BigQueryRead/CreateReadSession", StorageRolesTest::readStream);
        calls.put(
                "BigQueryRead/ReadRows",
                channel -> BigQueryReadGrpc.newBlockingStub(channel)
                        .readRows(ReadRowsRequest.newBuilder()
                                .setReadStream(readStream(admin.channel()))
                                .build())
                        .forEachRemaining(rows -> {}));
        calls.put(
                "BigQueryRead/SplitReadStream",
                channel -> BigQueryReadGrpc.newBlockingStub(channel)
                        .splitReadStream(SplitReadStreamRequest.newBuilder()
                                .setName(readStream(admin.channel()))
                                .build()));
        calls.put("BigQueryWrite/CreateWriteStream", channel -> writeStream(channel, WriteStream.Type.COMMITTED));
        calls.put(
                "BigQueryWrite/GetWriteStream",
                channel -> BigQueryWriteGrpc.newBlockingStub(channel)
                        .getWriteStream(GetWriteStreamRequest.newBuilder()
                                .setName(TABLE + "/streams/_default")
                                .build()));
        calls.put("BigQueryWrite/AppendRows", channel -> append(channel, TABLE + "/streams/_default"));
        calls.put("BigQueryWrite/FlushRows", channel -> {
            String stream = writeStream(admin.channel(), WriteStream.Type.BUFFERED);
            append(admin.channel(), stream);
            BigQueryWriteGrpc.newBlockingStub(channel)
                    .flushRows(FlushRowsRequest.newBuilder()
                            .setWriteStream(stream)
                            .setOffset(Int64Value.of(0))
                            .build());
        });
        calls.put("BigQueryWrite/FinalizeWriteStream", StorageRolesTest::finalizedStream);
        calls.put(
                "BigQueryWrite/BatchCommitWriteStreams",
                channel -> BigQueryWriteGrpc.newBlockingStub(channel)
                        .batchCommitWriteStreams(BatchCommitWriteStreamsRequest.newBuilder()
                                .setParent(TABLE)
                                .addWriteStreams(finalizedStream(admin.channel()))
                                .build()));
        return calls;
    }

    private static String writeStream(Channel channel, WriteStream.Type type) {
        return BigQueryWriteGrpc.newBlockingStub(channel)
                .createWriteStream(CreateWriteStreamRequest.newBuilder()
                        .setParent(TABLE)
                        .setWriteStream(WriteStream.newBuilder().setType(type))
                        .build())
                .getName();
    }

    private static String finalizedStream(Channel channel) {
        String stream = writeStream(admin.channel(), WriteStream.Type.PENDING);
        BigQueryWriteGrpc.newBlockingStub(channel)
                .finalizeWriteStream(
                        FinalizeWriteStreamRequest.newBuilder().setName(stream).build());
        return stream;
    }

    private static void append(Channel channel, String stream) {
        Protos ids = Protos.of("int64 id");
        AppendRowsRequest.Builder request = AppendRowsRequest.newBuilder().setWriteStream(stream);
        request.getProtoRowsBuilder().setWriterSchema(ids.schema()).setRows(ids.rows("id: 2"));
        AppendRowsResponse response = Iterators.getOnlyElement(ClientCalls.blockingServerStreamingCall(
                channel, BigQueryWriteGrpc.getAppendRowsMethod(), CallOptions.DEFAULT, request.build()));
        if (response.hasError()) {
            throw StatusProto.toStatusRuntimeException(response.getError());
        }
    }

    private static String readStream(Channel channel) {
        return BigQueryReadGrpc.newBlockingStub(channel)
                .createReadSession(CreateReadSessionRequest.newBuilder()
                        .setParent("projects/my-project")
                        .setReadSession(ReadSession.newBuilder().setTable(TABLE).setDataFormat(DataFormat.AVRO))
                        .build())
                .getStreams(0)
                .getName();
    }

    @BeforeAll
    static void start() {
        server = new TestServer("--coppice.admin-password=" + PASSWORD);
        server.get(Jobs.class)
                .query(
                        JobOptions.of(User.ADMIN, ProjectService.FIRST),
                        QueryRequest.of("CREATE SCHEMA d; CREATE TABLE d.people AS SELECT 1 AS id"))
                .join();
        admin = clientsOf(User.ADMIN.name());
        Stream.concat(Stream.of((Role) null), Role.PREDEFINED.stream())
                .map(StorageRolesTest::join)
                .forEach(MEMBERS::add);
    }

    @AfterAll
    static void stop() {
        MEMBERS.forEach(member -> member.clients.close());
        admin.close();
        server.close();
    }

    @Test
    void everyMethodHasARuleAndAnExample() throws IOException {
        List<String> methods = Stream.of(
                        BigQueryReadGrpc.getServiceDescriptor(), BigQueryWriteGrpc.getServiceDescriptor())
                .flatMap(service -> service.getMethods().stream())
                .map(method -> method.getFullMethodName().replaceAll(".*\\.", ""))
                .toList();
        assertThat(rules()).containsOnlyKeys(methods);
        assertThat(examples()).containsOnlyKeys(methods);
    }

    @TestFactory
    Stream<DynamicTest> eachRoleGetsWhatTheRuleSays() throws IOException {
        Map<String, String> rules = rules();
        return examples().entrySet().stream()
                .map(call ->
                        DynamicTest.dynamicTest(call.getKey(), () -> check(rules.get(call.getKey()), call.getValue())));
    }

    private static void check(String rule, Consumer<Channel> call) {
        assertThat(outcome(call, admin)).isEqualTo(Status.Code.OK);
        for (String token : new String[] {null, "wrong"}) {
            try (StorageClients stranger = new StorageClients(server, token)) {
                assertThat(outcome(call, stranger)).isEqualTo(Status.Code.UNAUTHENTICATED);
            }
        }
        for (Member member : MEMBERS) {
            Status.Code expected = rule.equals("owner")
                    ? Status.Code.NOT_FOUND
                    : Stream.of(rule.split(" ")).allMatch(member::has) ? Status.Code.OK : Status.Code.PERMISSION_DENIED;
            assertThat(outcome(call, member.clients)).as("%s", member.role).isEqualTo(expected);
        }
    }

    private static Status.Code outcome(Consumer<Channel> call, StorageClients clients) {
        try {
            call.accept(clients.channel());
            return Status.Code.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode();
        }
    }

    private static Map<String, String> rules() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/access/grpc.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split("\\s*\\|\\s*"))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    private static Member join(Role role) {
        String name = "as-" + Names.fold(String.valueOf(role));
        server.get(Accounts.class).create(User.ADMIN, name, PASSWORD, false);
        if (role != null) {
            server.get(PolicyService.class)
                    .change(
                            User.ADMIN,
                            ProjectService.FIRST,
                            policy -> policy.granting(Grant.toUser(role, name))
                                    .granting(Grant.toUser(Role.JOB_USER, name)));
        }
        return new Member(role, clientsOf(name));
    }

    private static StorageClients clientsOf(String name) {
        User user = server.get(Accounts.class).get(User.ADMIN, name);
        return new StorageClients(server, server.get(ApiTokens.class).create(user, "test"));
    }
}
