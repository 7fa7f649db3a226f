package dev.coppice.api;

import dev.coppice.metadata.User;
import dev.coppice.seed.Reset;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@RestController
final class ResetApi {
    private final Reset reset;

    ResetApi(Reset reset) {
        this.reset = reset;
    }

    @PostMapping("/coppice/reset")
    ObjectNode reset(User user) {
        reset.run(user);
        return Wire.object();
    }
}
