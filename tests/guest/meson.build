if get_option('tests').auto() and not import('fs').exists('/usr/share/i18n/locales/tr_TR')
  subdir_done()
endif

# Turkish has a decimal comma, and its own idea of the capital of "i".
locale = custom_target('locale', output: 'tr_TR',
  command: [find_program('localedef'), '-i', 'tr_TR', '-f', 'ISO-8859-9', meson.current_build_dir() / 'tr_TR'])

test('guest', executable('guest', 'guest.c', include_directories: public_headers,
    dependencies: [dependency('threads'), cc.find_library('m'), cc.find_library('dl', required: false)]),
  args: libkiln, depends: locale, env: {'LOCPATH': meson.current_build_dir()}, timeout: 300)
