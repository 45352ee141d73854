/** What {@code scripts/bench} runs. No class here is named like a test, so the tests leave them out. */
package io.jenkins.plugins.dbt.bench;
