package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueMemoryTest {
    private static final long MB = 1 << 20;

    private final ValueMemory memory = new ValueMemory(100 * MB);

    @Test
    void threadsAddUpAndAThreadsNextChunkReplacesItsLast() {
        ValueMemory.Account account = memory.new Account(new Progress());
        ValueMemory.Account.Holding values = account.new Holding();
        values.replace(1, 60 * MB);
        values.replace(1, 70 * MB);
        assertThatThrownBy(() -> values.replace(2, 40 * MB)).hasMessageContaining("limit of 100 MB");
        assertThatThrownBy(account::check).hasMessageContaining("limit of 100 MB");
    }

    @Test
    void aLargeStatementWaitsUntilItIsStoppedButASmallOneGoesOn() {
        memory.new Account(new Progress()).new Holding().replace(1, 100 * MB);
        Progress stopped = new Progress();
        stopped.stop(new CoppiceException(Reason.STOPPED, "stopped"));
        ValueMemory.Account.Holding values = memory.new Account(stopped).new Holding();
        values.replace(1, 10 * MB);
        assertThatThrownBy(() -> values.replace(1, 20 * MB)).hasMessage("stopped");
    }

    @Test
    void ofTwoThatWaitForEachOtherOneGivesWay() {
        ValueMemory.Account first = holding(40 * MB);
        ValueMemory.Account second = holding(40 * MB);
        CompletableFuture<Boolean> other = CompletableFuture.supplyAsync(() -> grows(second));
        assertThat(Stream.of(grows(first), other.join())).containsExactlyInAnyOrder(true, false);
    }

    private ValueMemory.Account holding(long bytes) {
        ValueMemory.Account account = memory.new Account(new Progress());
        account.new Holding().replace(1, bytes);
        return account;
    }

    private static boolean grows(ValueMemory.Account account) {
        try (account) {
            account.new Holding().replace(1, 40 * MB);
            return true;
        } catch (CoppiceException crowdedOut) {
            return false;
        }
    }
}
