package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.common.io.ByteStreams;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import dev.coppice.metadata.User;
import io.grpc.KnownLength;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code AppendRows}. It reads ahead of its answers, so that appends share commits, and answers in the order
 * of the requests. It stops reading while too much awaits an answer, or while the client takes none.
 */
final class AppendCall implements StreamObserver<InputStream> {
    private static final int MOST_WAITING = 1000;
    private static final long MOST_WAITING_BYTES = 32 << 20;

    /** A request on the heap: its bytes, and the decoder's copy of its rows. */
    private static final int PARSED_GROWTH = 2;

    private final ServerCallStreamObserver<AppendRowsResponse> responses;
    private final Supplier<User> caller;
    private final HeapShare requests;
    private final BiFunction<User, AppendMessage, Appender.Answer> appender;
    private final Queue<Appender.Answer> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean asked;
    private boolean closed;

    /** Closes the call, once all that came before has its answer. */
    private @Nullable Runnable ending;

    AppendCall(
            ServerCallStreamObserver<AppendRowsResponse> responses,
            Supplier<User> caller,
            HeapShare requests,
            BiFunction<User, AppendMessage, Appender.Answer> appender) {
        this.responses = responses;
        this.caller = caller;
        this.requests = requests;
        this.appender = appender;
        responses.disableAutoRequest();
        responses.setOnReadyHandler(this::advance);
        responses.setOnCancelHandler(this::abandon);
    }

    @Override
    public void onNext(InputStream message) {
        try (HeapShare.Room ignored = requests.take((long) PARSED_GROWTH * sizeOf(message), new Progress())) {
            await(appender.apply(caller.get(), AppendMessage.parse(read(message))));
        } catch (IOException e) {
            fail(CoppiceException.invalid("The message is not an AppendRowsRequest: " + e.getMessage()));
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** A compressed one may be of any size. */
    private static int sizeOf(InputStream message) throws IOException {
        return message instanceof KnownLength ? message.available() : WriteApi.MAX_MESSAGE_BYTES / PARSED_GROWTH;
    }

    private static byte[] read(InputStream message) throws IOException {
        if (!(message instanceof KnownLength)) {
            return message.readAllBytes();
        }
        byte[] bytes = new byte[message.available()];
        ByteStreams.readFully(message, bytes);
        return bytes;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if the call has closed.
    private void await(Appender.Answer answer) {
        synchronized (this) {
            waiting.add(answer);
            waitingBytes += answer.bytes();
            asked = false;
            advance();
        }
        answer.response().thenRun(this::advance);
    }

    /** Sends the answers whose turn has come, and then asks for the next request if there is room for it. */
    private synchronized void advance() {
        while (!closed && !waiting.isEmpty() && waiting.element().response().isDone()) {
            Appender.Answer answer = waiting.remove();
            waitingBytes -= answer.bytes();
            responses.onNext(answer.response().join());
        }
        if (closed) {
            return;
        }
        if (ending == null) {
            if (!asked && waiting.size() < MOST_WAITING && waitingBytes < MOST_WAITING_BYTES && responses.isReady()) {
                asked = true;
                responses.request(1);
            }
        } else if (waiting.isEmpty()) {
            closed = true;
            ending.run();
        }
    }

    private void fail(Throwable cause) {
        end(() -> responses.onError(Statuses.of(cause)));
    }

    private synchronized void end(Runnable how) {
        if (ending == null) {
            ending = how;
        }
        advance();
    }

    /** What has been submitted lands all the same. */
    private synchronized void abandon() {
        closed = true;
    }

    @Override
    public void onError(Throwable cause) {
        abandon();
    }

    @Override
    public void onCompleted() {
        end(responses::onCompleted);
    }
}
