package dev.coppice.console.transfer;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.console.Visitor;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Tracks how downloads end. The browser streams each to the disk without telling the page, which therefore asks here,
 * with a ticket.
 */
final class Downloads {
    private final Cache<Key, CompletableFuture<String>> endings = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofHours(6))
            .build();

    private record Key(String user, String ticket) {}

    String issueTicket(Visitor visitor) {
        String ticket = UUID.randomUUID().toString();
        endings.put(new Key(visitor.user().identity(), ticket), new CompletableFuture<>());
        return ticket;
    }

    /** It completes with why the download failed, or with no text. Null for a ticket that is not known. */
    @Nullable
    CompletableFuture<String> ending(Visitor visitor, String ticket) {
        return endings.getIfPresent(new Key(visitor.user().identity(), ticket));
    }

    void end(Visitor visitor, String ticket, String failure) {
        CompletableFuture<String> ending = ending(visitor, ticket);
        if (ending != null) {
            ending.complete(failure);
        }
    }
}
