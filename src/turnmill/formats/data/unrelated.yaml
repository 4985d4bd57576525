# Files in a folder or an archive that are not read. Each gets a ledger row with its heading here.

documentation: [
  readme, readme.*, readme_*, license, license.*, licence, licence.*, copying*, notice, notice.*,
  changelog*, citation*, "*.md", "*.pdf", "*.ppt", "*.pptx", 说明.*, 使用说明.*,
]
an image: ["*.png", "*.jpg", "*.jpeg", "*.gif", "*.bmp", "*.webp", "*.svg", "*.tif", "*.tiff", "*.ico", "*.heic"]
audio or video: [
  "*.wav", "*.mp3", "*.m4a", "*.flac", "*.ogg", "*.opus", "*.amr", "*.aac", "*.wma", "*.pcm", "*.vox", "*.v3",
  "*.silk", "*.gsm", "*.g729", "*.ul", "*.al", "*.au", "*.aif", "*.aiff", "*.caf", "*.oga", "*.spx", "*.awb", "*.3gp",
  "*.mp4", "*.mov", "*.avi", "*.mkv", "*.webm",
]
a program or its settings: ["*.py", "*.pyc", "*.ipynb", "*.sh", "*.bat", "*.exe", "*.yaml", "*.yml", "*.toml", "*.ini"]
a system file: [thumbs.db, "*.lnk", "*.md5", "*.sha256", "*.crc", "*.dvc", _success]
a description of a data set: [
  schema.json, ontology.json, dataset_info.json, dataset_infos.json, croissant.json, manifest.json,
  profile.json, index.feather,
]
