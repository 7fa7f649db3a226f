package dev.coppice.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.StorageSettings;

/** Coppice encrypts nothing, so it takes a key only where no data outlasts the server. */
public final class EncryptionKeys {
    private EncryptionKeys() {}

    public static void check(StorageSettings settings, boolean ephemeral) {
        if (settings.hasKey() && !ephemeral) {
            throw CoppiceException.invalid(
                    "An encryption key is accepted only on an ephemeral server, because Coppice does not"
                            + " encrypt what it stores. Leave the key out, or start the server with --coppice.ephemeral.");
        }
    }
}
