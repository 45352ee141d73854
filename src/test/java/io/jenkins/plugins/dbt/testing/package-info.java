/** Fixtures that tests share. They import nothing of Jenkins. */
package io.jenkins.plugins.dbt.testing;
