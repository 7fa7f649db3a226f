package dev.coppice.execution.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.HeapShare.Room;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairShareTest {
    private static final long PIECE = (1 << 20) - 1;

    private final FairShare share = new FairShare(64 << 20);

    private List<Room> fill(String user, long bytes) {
        return Stream.generate(() -> share.takeIfFree(user, bytes))
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
    }

    @Test
    void eachUserLeavesAsMuchAsTheyHold() {
        List<Room> first = fill("a", PIECE);
        assertThat(first).hasSize(32);
        assertThat(fill("b", PIECE)).hasSize(16);
        assertThat(fill("c", PIECE)).hasSize(8);
        first.forEach(Room::close);
        assertThat(fill("a", PIECE)).hasSize(20);
    }

    @Test
    void aHugePieceGetsInAndLeavesRoomForAnothers() {
        assertThat(fill("a", 1L << 40)).hasSize(2);
        assertThat(fill("b", 1L << 40)).hasSize(1);
    }
}
