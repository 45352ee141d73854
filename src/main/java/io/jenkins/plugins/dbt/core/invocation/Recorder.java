package io.jenkins.plugins.dbt.core.invocation;

import java.io.IOException;
import java.time.Instant;
import java.util.List;

public final class Recorder {
    private Recorder() {}
    public static Recorded record(Host host, String targetDir, Instant notBefore, List<String> secrets, Observer observer)
            throws IOException, InterruptedException { throw new UnsupportedOperationException(); }
}
