package io.jenkins.plugins.dbt.core.engine;

import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh {@link Rig}, at 00:30 on 2027-01-02. */
public abstract class WithRig {
    private Rig rig;

    @BeforeEach
    void openRig(@TempDir Path folder) {
        rig = new Rig(folder);
    }

    @AfterEach
    void closeRig() {
        rig().close();
    }

    protected Rig rig() {
        return Objects.requireNonNull(rig);
    }

    protected Engine engine() {
        return rig().engine();
    }
}
