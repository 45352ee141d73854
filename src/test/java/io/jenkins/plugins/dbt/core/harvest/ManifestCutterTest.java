package io.jenkins.plugins.dbt.core.harvest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManifestCutterTest {

    @Test
    void cutsAfterNodesAndAroundTheirTimesButNotInTexts() throws IOException {
        List<String> pieces = List.of(
                "{\"nodes\": {\"a\": {\"sql\": \"\\\"}}\\\\\", \"meta\": [{\"created_at\": 1, \"b\": 2}], \"created_at\":",
                " 17.5,",
                " \"raw\": \"{\"}",
                ", \"b\": {}",
                "}",
                "}");

        assertThat(cut(String.join("", pieces), 1)).isEqualTo(pieces);
        assertThat(cut(String.join("", pieces), 1_000)).isEqualTo(pieces);
    }

    @Test
    void losesNothingOfLongTextsOrOfWhatIsNotJson() throws IOException {
        String text = "]}}\"" + "x\\\"".repeat(100_000) + "y".repeat(200_000);

        assertThat(String.join("", cut(text, 8_191))).isEqualTo(text);
    }

    private static List<String> cut(String text, int bytesAtOnce) throws IOException {
        List<String> pieces = new ArrayList<>();
        byte[] bytes = text.getBytes(UTF_8);
        try (OutputStream cutter =
                new ManifestCutter((piece, length) -> pieces.add(new String(piece, 0, length, UTF_8)))) {
            for (int at = 0; at < bytes.length; at += bytesAtOnce) {
                cutter.write(bytes, at, Math.min(bytesAtOnce, bytes.length - at));
            }
        }
        return pieces;
    }
}
