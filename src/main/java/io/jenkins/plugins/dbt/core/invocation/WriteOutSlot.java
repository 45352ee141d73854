package io.jenkins.plugins.dbt.core.invocation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Puts the slot itself into the vars that run_results.json records. {@code dbt retry} repeats those, perhaps in a
 * build in which the slot's variables have other values.
 */
record WriteOutSlot(String target, Window window, SlotPassing.Way way) implements HostTask<Boolean> {
    @Override
    public Boolean run() throws IOException {
        Path file = Path.of(target, Artifact.RUN_RESULTS.fileName());
        if (!Files.exists(file)) {
            return false;
        }
        String text = Files.readString(file, ISO_8859_1);
        for (Map.Entry<String, String> reference : way.vars(window).entrySet()) {
            text = text.replace(reference.getValue(), window.vars().get(reference.getKey()));
        }
        Files.writeString(file, text, ISO_8859_1);
        return true;
    }
}
